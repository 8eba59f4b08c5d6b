#include "cli/magick/images/curves.h"

#include "ops/color/depth.h"
#include "ops/color/gray.h"
#include "ops/engine/planner.h"

/* gpuimg's curves leave alpha alone, but change a channel of data. */
Status add_curve(Plan *plan, const Action *action, Step step, Error *error) {
    bool was_data = plan->shape.last_is_data;
    plan->shape.last_is_data |= has_alpha(&plan->shape) && action->style.channels != CHANNELS_OF_COLOR;
    TRY(plan_add(plan, step, error));
    plan->shape.last_is_data = was_data;
    return STATUS_OK;
}

Status plan_intensity(Plan *plan, Error *error) {
    if (color_channels(&plan->shape) == 1) return STATUS_OK;
    TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){MAX_MAXVAL}}, error));
    return plan_add(plan, (Step){&gray_op, &(GrayParams){LUMA_REC709}}, error);
}
