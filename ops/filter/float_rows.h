/* For small filters on the CPU: walks a band in strips, and hands a filter the rows around each output row as
 * floats, with the edges repeated. Alpha is put back as it was afterwards. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"
#include "ops/filter/level.h"

/* A filter makes FLOAT_BLOCK samples at a time. A strip is whole blocks, and whole pixels of any layout. */
enum { FLOAT_BLOCK = 64, STRIP_SAMPLES = 24 * FLOAT_BLOCK, MAX_WINDOW_ROWS = 32 };

/* `rows[y][at + x * channels]` is the sample under column x and row y of the first output's window. */
typedef struct {
    const float *rows[MAX_WINDOW_ROWS];
    int channels;
} FloatRows;

/* Fills `values` with FLOAT_BLOCK results, not yet rounded or clipped. */
typedef void (*BlockFilter)(const Stage *stage, const FloatRows *rows, int64_t at, float *values);

/* Converts `count` samples of row `y`, from sample `first` on, which may lie outside the band's input. */
ALWAYS_INLINE void load_float_row(const Band *band, int64_t y, int64_t first, int64_t count,
                                  float *restrict out, bool wide) {
    const uint8_t *restrict row = band_in_row(band, clamp64(y, band->in_rows.first, band->in_rows.end - 1));
    int64_t channels = band->stage->in.channels, samples = row_samples(&band->stage->in);
    int64_t start = max64(-first, 0), end = min64(count, samples - first);
    for (int64_t i = start; i < end; i++)
        out[i] = (float)(int32_t)get_sample(row, first + i, wide);
    for (int64_t i = start - 1; i >= 0; i--)
        out[i] = out[i + channels];
    for (int64_t i = end; i < count; i++)
        out[i] = out[i - channels];
}

ALWAYS_INLINE void filter_strip(const Band *band, Size window, BlockFilter filter, int64_t left, int64_t pitch,
                                bool wide) {
    const Shape *shape = &band->stage->in;
    int64_t count = min64(STRIP_SAMPLES, row_samples(shape) - left),
            top = band->out_rows.first - window.height / 2;
    int64_t first = left - window.width / 2 * shape->channels;
    int64_t loaded = round_up(count, FLOAT_BLOCK) + (window.width - 1) * shape->channels;
    uint32_t maxval = shape->maxval;
    float *ring = (float *)band->scratch->data, values[STRIP_SAMPLES];
    FloatRows rows = {.channels = shape->channels};
    for (int64_t n = 0; n < row_count(band->out_rows) + window.height - 1; n++) {
        load_float_row(band, top + n, first, loaded, ring + n % window.height * pitch, wide);
        int64_t y = band->out_rows.first + n - (window.height - 1);
        if (y < band->out_rows.first) continue;
        for (int64_t row = 0; row < window.height; row++)
            rows.rows[row] = ring + (n + 1 + row) % window.height * pitch;
        for (int64_t at = 0; at < count; at += FLOAT_BLOCK)
            filter(band->stage, &rows, at, values + at);
        uint8_t *restrict out = band_out_row(band, y) + (left << wide);
        for (int64_t i = 0; i < count; i++)
            put_sample(out, i, wide, clipped_level(values[i], maxval));
        const uint8_t *in = band_in_row(band, y) + (left << wide);
        for (int64_t i = has_alpha(shape) ? rows.channels - 1 : count; i < count; i += rows.channels)
            put_sample(out, i, wide, get_sample(in, i, wide));
    }
}

/* The window's centre is column width / 2 of row height / 2. */
ALWAYS_INLINE Status filter_float_rows(const Band *band, Size window, BlockFilter filter, Error *error) {
    const Shape *shape = &band->stage->in;
    int64_t pitch = round_up(STRIP_SAMPLES + window.width * shape->channels, FLOAT_BLOCK);
    TRY(buffer_reserve(band->scratch, window.height * pitch * (int64_t)sizeof(float), error));
    for (int64_t left = 0; left < row_samples(shape); left += STRIP_SAMPLES)
        WITH_CONSTANT(shape->type == SAMPLE_U16, filter_strip, band, window, filter, left, pitch);
    return STATUS_OK;
}
