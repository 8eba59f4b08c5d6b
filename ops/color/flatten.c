#include "ops/color/flatten.h"

static Status plan(Stage *stage, Error *error) {
    FlattenParams *params = stage->params;
    stage->is_identity = !has_alpha(&stage->in);
    stage->out.channels = color_channels(&stage->in);
    params->pixel = color_pixel(params->background, &stage->out);
    return STATUS_OK;
}

ALWAYS_INLINE void flatten_pixels(const Band *band, int colors, uint32_t maxval, bool wide) {
    const uint8_t *restrict in = band->in;
    uint8_t *restrict out = band->out;
    const Pixel back = ((const FlattenParams *)band->stage->params)->pixel;
    for (int64_t i = 0, count = band_out_pixels(band); i < count; i++) {
        int64_t from = i * (colors + 1);
        uint32_t alpha = get_sample(in, from + colors, wide);
        for (int c = 0; c < colors; c++)
            put_sample(out, i * colors + c, wide,
                       blend_sample(get_sample(in, from + c, wide), get_sample(&back, c, wide), alpha, maxval));
    }
}

ALWAYS_INLINE Status flatten(const Band *band, Error *error) {
    const Shape *out = &band->stage->out;
    /* With constants the usual case needs no division. */
    if (out->channels == 3 && out->maxval == 255)
        flatten_pixels(band, 3, 255, false);
    else
        flatten_pixels(band, out->channels, out->maxval, out->type == SAMPLE_U16);
    return STATUS_OK;
}
SIMD_CLONES(flatten)

const Op flatten_op = {
    .name = "flatten",
    .kind = OP_ROWS,
    .params_size = sizeof(FlattenParams),
    .plan = plan,
    .cpu = SIMD_TABLE(flatten),
};
