#include "ops/measure/compare/diff.h"

static Status plan(Stage *stage, Error *error) {
    stage->out = picture_shape(stage->in.width, stage->in.height, 3, stage->in.maxval);
    return STATUS_OK;
}

ALWAYS_INLINE void mark_pixels(const Band *band, Layout layout) {
    uint32_t tolerance = ((const CompareParams *)band->stage->params)->tolerance;
    bool alpha = has_alpha(&band->stage->in);
    const uint8_t *reference = reference_row(band, band->out_rows.first), *in = band->in;
    uint8_t *out = band->out;
    int64_t count = band_out_pixels(band);
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++)
        store_pixel(out, i, 3, layout.wide,
                    diff_pixel(load_pixel(reference, i, layout.channels, layout.wide),
                               load_pixel(in, i, layout.channels, layout.wide), tolerance, alpha, layout));
}

ALWAYS_INLINE Status diff(const Band *band, Error *error) {
    WITH_ANY_LAYOUT(&band->stage->in, mark_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(diff)

const Op diff_op = {
    .name = "diff",
    .kind = OP_ROWS,
    .params_size = sizeof(CompareParams),
    .expand = expand_pair,
    .plan = plan,
    .cpu = SIMD_TABLE(diff),
};
