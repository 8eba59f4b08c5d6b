#include <string.h>

#include "ops/geometry/resize/lines.h"
#include "ops/geometry/resize/store_sums.h"

ALWAYS_INLINE void blend_layout(const Lines *lines, Taps taps, const int32_t *weights, uint32_t maxval,
                                uint8_t *out, int alpha_every, bool wide) {
    const int samples = LINE_STEP >> wide;
    for (int64_t at = 0; at < lines->size; at += LINE_STEP) {
        int64_t sums[LINE_STEP] = {0};
        int32_t narrow_sums[LINE_STEP] = {0}; /* enough for plain bytes, and twice as many to a vector */
        for (int64_t tap = 0; tap < lines->count; tap++) {
            const uint8_t *line = lines->first + tap * lines->stride + at;
            for (int i = 0; i < samples; i++) {
                uint32_t sample = get_sample(line, i, wide);
                int alpha = alpha_every ? i | (alpha_every - 1) : i;
                int32_t value =
                    i == alpha ? (int32_t)sample : premultiplied(sample, get_sample(line, alpha, wide));
                if (wide || alpha_every)
                    sums[i] += (int64_t)weights[tap] * value;
                else
                    narrow_sums[i] += weights[tap] * value;
            }
        }
        for (int i = 0; i < samples; i++)
            sums[i] += narrow_sums[i];
        store_sums(sums, min64(lines->size - at, LINE_STEP) >> wide, taps, maxval, out + at, alpha_every, wide);
    }
}

static void blend(const Shape *shape, const Lines *lines, Taps taps, const int32_t *weights, uint8_t *out) {
    WITH_BLEND_LAYOUT(shape, blend_layout, lines, taps, weights, shape->maxval, out);
}

ALWAYS_INLINE void transpose_units(Lines lines, uint8_t *out, int64_t out_stride, int unit) {
    for (int64_t y = 0; y < round_up(lines.count, LINE_STEP); y++) {
        const uint8_t *line = lines.first + min64(y, lines.count - 1) * lines.stride;
        for (int64_t x = 0; x < lines.size / unit; x++)
            memcpy(out + x * out_stride + y * unit, line + x * unit, (size_t)unit);
    }
}

static void transpose(const Lines *lines, int unit, uint8_t *out, int64_t out_stride) {
    WITH_UNIT(unit, transpose_units, *lines, out, out_stride);
}

const LineTools line_tools_plain = {blend, transpose};
