#include "ops/color/alpha.h"

#include "ops/color/conform.h"
#include "ops/color/map_pixels.h"

static const char *const change_names[] = {"copy", "shape", "background", "unmultiply", NULL};

static const Option options[] = {
    {.value = "HOW",
     .parse = parse_choice,
     .offset = offsetof(AlphaParams, change),
     .choices = change_names,
     .help = "copy: alpha becomes the pixel's gray; shape: the same, in the colour of --background;\n"
             "background: transparent pixels get that colour; unmultiply: divide colours by alpha"},
    {0},
};

static Status expand(Plan *plan, const Step *step, Error *error) {
    AlphaChange change = ((const AlphaParams *)step->params)->change;
    Shape shape = plan->shape;
    if (change >= ALPHA_FILL_HIDDEN && !has_alpha(&shape)) return STATUS_OK;
    if (change == ALPHA_AS_STENCIL || change == ALPHA_FILL_HIDDEN)
        shape = shape_for_color(shape, plan->background);
    TRY(plan_conform(plan, picture_shape(shape.width, shape.height, color_channels(&shape) + 1, shape.maxval),
                     error));
    return plan_append(plan, *step, error);
}

static Status plan(Stage *stage, Error *error) {
    AlphaParams *params = stage->params;
    bool wide = stage->in.type == SAMPLE_U16;
    Pixel fill = color_pixel(stage->background, &stage->in);
    params->fill = load_pixel(&fill, 0, stage->in.channels, wide);
    params->luma = planned_luma(LUMA_REC709, wide);
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(change_pixels, AlphaParams, alpha_changed_pixel, layout.channels)

ALWAYS_INLINE Status change_alpha(const Band *band, Error *error) {
    WITH_EITHER_LAYOUT(&band->stage->in, 2, 4, change_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(change_alpha)

const Op alpha_op = {
    .name = "alpha",
    .summary = "Make alpha from gray, or change colours by their alpha",
    .examples = "gpuimg alpha shape --background navy in.pgm out.png",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(AlphaParams),
    .expand = expand,
    .plan = plan,
    .cpu = SIMD_TABLE(change_alpha),
};
