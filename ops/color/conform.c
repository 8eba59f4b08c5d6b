#include "ops/color/conform.h"

#include "ops/color/depth.h"
#include "ops/color/flatten.h"
#include "ops/color/gray.h"
#include "ops/geometry/enlarge.h"

/* Gray becomes RGB by repeating each sample three times, which is what enlarge does. */
static Status plan_gray_to_rgb(Stage *stage, Error *error) {
    TRY(stage_become(stage, &enlarge_op, &(EnlargeParams){.factors = {3, 1}}, error));
    stage->out = stage->in;
    stage->out.channels = 3;
    return STATUS_OK;
}

static const Op gray_to_rgb_op = {.name = "to RGB", .kind = OP_ROWS, .plan = plan_gray_to_rgb};

Status plan_conform(Plan *plan, const Shape *target, Color background, Error *error) {
    if (!is_picture(&plan->shape)) return STATUS_OK;
    if (!has_alpha(target))
        TRY(plan_add(plan, (Step){&flatten_op, &(FlattenParams){.background = background}}, false, error));
    if (color_channels(target) == 1) TRY(plan_add(plan, (Step){&gray_op, NULL}, false, error));
    TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){target->maxval}}, false, error));
    if (target->channels == 3 && plan->shape.channels == 1)
        TRY(plan_add(plan, (Step){&gray_to_rgb_op, NULL}, false, error));
    return STATUS_OK;
}
