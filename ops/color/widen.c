#include "ops/color/widen.h"

#include "ops/geometry/enlarge.h"

static Status plan(Stage *stage, Error *error) {
    int channels = *(const int *)stage->params;
    stage->is_identity = channels == stage->in.channels;
    /* Gray becomes RGB by repeating each sample three times, which enlarge does with byte shuffles. */
    if (stage->in.channels == 1 && channels == 3)
        TRY(stage_become(stage, &enlarge_op, &(EnlargeParams){.factors = {3, 1}}, error));
    stage->out = stage->in;
    stage->out.channels = channels;
    stage->rescales = false;
    return STATUS_OK;
}

ALWAYS_INLINE void widen_pixels(const Band *band, int from, int to, bool wide) {
    const uint8_t *restrict in = band->in;
    uint8_t *restrict out = band->out;
    uint32_t opaque = band->stage->in.maxval;
    for (int64_t i = 0, count = band_out_pixels(band); i < count; i++) {
        for (int c = 0; c < to; c++) {
            int source = source_channel(c, from, to);
            put_sample(out, i * to + c, wide,
                       source == NO_SOURCE_CHANNEL ? opaque : get_sample(in, i * from + source, wide));
        }
    }
}

ALWAYS_INLINE Status widen(const Band *band, Error *error) {
    int from = band->stage->in.channels, to = band->stage->out.channels;
    bool wide = band->stage->in.type == SAMPLE_U16;
    /* With constants the usual case is vectorised. */
    if (from == 3 && !wide)
        widen_pixels(band, 3, 4, false);
    else
        WITH_CONSTANT(wide, widen_pixels, band, from, to);
    return STATUS_OK;
}
SIMD_CLONES(widen)

const Op widen_op = {
    .name = "widen",
    .kind = OP_ROWS,
    .params_size = sizeof(int),
    .plan = plan,
    .cpu = SIMD_TABLE(widen),
};
