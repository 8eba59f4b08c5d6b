#include "ops/color/gray.h"

#include "ops/core/color.h"

static Status plan(Stage *stage, Error *error) {
    stage->is_identity = color_channels(&stage->in) == 1;
    if (!stage->is_identity) stage->out.channels -= 2;
    return STATUS_OK;
}

ALWAYS_INLINE void gray_pixels(const void *restrict in, void *restrict out, int64_t count, int channels,
                               bool wide) {
    for (int64_t i = 0; i < count; i++) {
        int64_t from = i * channels, to = i * (channels - 2);
        put_sample(out, to, wide,
                   gray_value(get_sample(in, from, wide), get_sample(in, from + 1, wide),
                              get_sample(in, from + 2, wide), wide));
        if (channels == 4) put_sample(out, to + 1, wide, get_sample(in, from + 3, wide));
    }
}

ALWAYS_INLINE Status gray(const Band *band, Error *error) {
    int64_t count = band_out_pixels(band);
    bool wide = band->stage->in.type == SAMPLE_U16;
    if (has_alpha(&band->stage->in))
        WITH_CONSTANT(wide, gray_pixels, band->in, band->out, count, 4);
    else
        WITH_CONSTANT(wide, gray_pixels, band->in, band->out, count, 3);
    return STATUS_OK;
}
SIMD_CLONES(gray)

const Op gray_op = {
    .name = "gray",
    .summary = "Turn colour to gray, keeping alpha",
    .examples = "gpuimg gray in.ppm out.pgm",
    .kind = OP_ROWS,
    .plan = plan,
    .cpu = SIMD_TABLE(gray),
};
