#include "ops/color/conform.h"

#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/flatten.h"
#include "ops/color/gray.h"
#include "ops/color/widen.h"

Status plan_conform(Plan *plan, Shape target, Error *error) {
    if (!has_extra_channel(&target)) {
        TRY(plan_append(plan, (Step){&flatten_op}, error));
        TRY(plan_append(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    }
    if (color_channels(&target) == 1) TRY(plan_append(plan, (Step){&gray_op}, error));
    TRY(plan_append(plan, (Step){&depth_op, &(DepthParams){target.maxval}}, error));
    TRY(plan_append(plan, (Step){&widen_op, &target}, error));
    plan->shape.last_is_data = has_data_channel(&target);
    return STATUS_OK;
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    FitShape fit = *(const FitShape *)step->params;
    plan->metadata.maxval_before_fit = plan->shape.maxval;
    if (!is_picture(&plan->shape)) return STATUS_OK;
    Shape target = fit(plan->shape);
    /* A format that always has alpha would hide the colour where the data is low. */
    if (has_data_channel(&plan->shape) && has_alpha(&target))
        TRY(plan_append(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    return plan_conform(plan, target, error);
}

const Op conform_op = {.name = "conform",
                       .kind = OP_ROWS,
                       .takes = TAKES_ARRAYS | TAKES_TABLES,
                       .params_size = sizeof(FitShape),
                       .expand = expand};
