#include "ops/color/flatten.h"

#include "ops/color/map_pixels.h"
#include "ops/color/widen.h"
#include "ops/engine/plan.h"

static Color background_of(const FlattenParams *params, Color common) {
    return params && params->background.given ? params->background : common;
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    if (!has_alpha(&plan->shape)) return STATUS_OK;
    Shape wider = shape_for_color(plan->shape, background_of(step->params, plan->background));
    TRY(plan_append(plan, (Step){&widen_op, &wider}, error));
    return plan_append(plan, *step, error);
}

static Status plan(Stage *stage, Error *error) {
    FlattenParams *params = stage->params;
    stage->is_identity = !has_alpha(&stage->in);
    stage->out.channels = color_channels(&stage->in);
    Pixel pixel = color_pixel(background_of(params, stage->background), &stage->out);
    params->pixel = load_pixel(&pixel, 0, stage->out.channels, stage->out.type == SAMPLE_U16);
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(flatten_pixels, FlattenParams, flatten_pixel, layout.channels - 1)

ALWAYS_INLINE Status flatten(const Band *band, Error *error) {
    WITH_EITHER_LAYOUT(&band->stage->in, 2, 4, flatten_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(flatten)

const Op flatten_op = {
    .name = "flatten",
    .summary = "Remove alpha by laying the image on --background",
    .examples = "gpuimg transparent black --fuzz 20% then flatten --background navy in.ppm out.ppm",
    .kind = OP_ROWS,
    .params_size = sizeof(FlattenParams),
    .expand = expand,
    .plan = plan,
    .cpu = SIMD_TABLE(flatten),
};
