#include "ops/geometry/underlay.h"

#include "ops/color/map_pixels.h"

static Status plan(Stage *stage, Error *error) {
    UnderlayParams *params = stage->params;
    Pixel pixel = color_pixel(params->color, &stage->in);
    params->back = load_pixel(&pixel, 0, stage->in.channels, stage->in.type == SAMPLE_U16);
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(underlay_pixels, UnderlayParams, underlaid_pixel, layout.channels)

ALWAYS_INLINE Status underlay(const Band *band, Error *error) {
    WITH_EITHER_LAYOUT(&band->stage->in, 2, 4, underlay_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(underlay)

const Op underlay_op = {
    .name = "extent",
    .kind = OP_ROWS,
    .params_size = sizeof(UnderlayParams),
    .plan = plan,
    .cpu = SIMD_TABLE(underlay),
};
