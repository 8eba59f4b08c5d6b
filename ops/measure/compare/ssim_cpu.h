/* SSIM on the CPU. It is compiled into each of compare's band functions. */
#pragma once

#include "ops/measure/compare/pair.h"
#include "ops/measure/compare/ssim.h"

enum { STRIP = 512, STRIP_ROOM = STRIP + SSIM_TAPS * MAX_CHANNELS };

/* Adds one row of the window, or at 8 bits two that have the same weight, since those sums are exact. */
ALWAYS_INLINE void add_rows(double sums[MOMENTS], double weight, const uint8_t *a, const uint8_t *b, int64_t at,
                            int64_t twin, bool has_twin, bool wide) {
    int32_t x = (int32_t)get_sample(a, at, wide), y = (int32_t)get_sample(b, at, wide);
    int32_t u = has_twin ? a[twin] : 0, v = has_twin ? b[twin] : 0;
    sums[MOMENT_A] += weight * (x + u);
    sums[MOMENT_B] += weight * (y + v);
    sums[MOMENT_SQUARES] += weight * (wide ? (double)x * x + (double)y * y : x * x + y * y + u * u + v * v);
    sums[MOMENT_PRODUCT] += weight * (wide ? (double)x * y : x * y + u * v);
}

/* For `count` windows whose top left samples start at `first` in row `top`: down the columns, then across. */
ALWAYS_INLINE int64_t ssim_of_strip(const Band *band, int64_t top, int64_t first, int count, bool wide) {
    const SsimWindow window = *(const SsimWindow *)band->table;
    const uint8_t *a = reference_row(band, top), *b = band_in_row(band, top);
    int64_t stride = row_samples(&band->stage->in), total = 0;
    int channels = band->stage->in.channels;
    double columns[MOMENTS][STRIP_ROOM];
    for (int64_t i = 0; i < count + (SSIM_TAPS - 1) * channels; i++) {
        double sums[MOMENTS] = {0};
#pragma GCC unroll 11
        for (int tap = 0; tap < SSIM_TAPS; tap++)
            if (wide || tap <= SSIM_RADIUS)
                add_rows(sums, window.weights[tap], a, b, tap * stride + first + i,
                         (SSIM_TAPS - 1 - tap) * stride + first + i, !wide && tap < SSIM_RADIUS, wide);
        for (int m = 0; m < MOMENTS; m++)
            columns[m][i] = sums[m];
    }
    for (int64_t i = 0; i < count; i++) {
        double moments[MOMENTS];
#pragma GCC unroll 4
        for (int m = 0; m < MOMENTS; m++)
            moments[m] = sum_across(&columns[m][i], channels, &window);
        total += ssim_of(moments, &window);
    }
    return total;
}

/* Sums the values whose centres are in the band's output rows. The stage's table is its SsimWindow. */
ALWAYS_INLINE int64_t ssim_of_band(const Band *band) {
    const Shape *shape = &band->stage->in;
    RowRange rows = ssim_rows(shape, band->out_rows);
    int64_t total = 0;
    for (int64_t y = rows.first; y < rows.end; y++)
        for (int64_t first = 0, end = ssim_columns(shape) * shape->channels; first < end; first += STRIP)
            total += WITH_CONSTANT(shape->type == SAMPLE_U16, ssim_of_strip, band, y - SSIM_RADIUS, first,
                                   (int)min64(STRIP, end - first));
    return total;
}
