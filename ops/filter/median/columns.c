/* Perreault and Hebert's method. Each column has a histogram, which moves down by one sample a row, and the
 * window's histogram moves right by one column's. A histogram has 16 coarse bins and 16 fine ones for each of
 * those; a window brings fine bins up to date only when its median lies among them.
 *
 * Counts are cumulative, so that finding a rank is one comparison of vectors. */
#include <string.h>

#include "ops/filter/median/histogram.h"

enum { BINS = 16, COARSE = BINS, GROUPS = BINS + 1, MIN_STRIP_WIDTH = 512 };

typedef uint16_t ColumnCounts __attribute__((vector_size(2 * BINS)));

typedef struct {
    ColumnCounts groups[GROUPS]; /* the fine bins of each coarse one, then the coarse ones */
} Column;

typedef struct {
    int32_t counts[BINS];
    int32_t x; /* where the window was when they were right */
} WindowGroup;

/* Part of a plane, narrow enough for its histograms to stay in the cache. */
typedef struct {
    MedianPlane plane;
    int32_t first, end; /* the columns that have a histogram */
    Column *columns;
} Strip;

ALWAYS_INLINE void count_row(const Strip *strip, int64_t y, uint16_t weight) {
    ColumnCounts from_bin[BINS];
    for (int bin = 0; bin < BINS; bin++)
        for (int i = 0; i < BINS; i++)
            from_bin[bin][i] = i >= bin ? weight : 0;
    int channels = strip->plane.channels;
    const uint8_t *sample = plane_row(&strip->plane, y) + strip->first * channels;
    for (Column *column = strip->columns, *end = column + (strip->end - strip->first); column < end; column++) {
        int value = *sample;
        column->groups[COARSE] += from_bin[value / BINS];
        column->groups[value / BINS] += from_bin[value % BINS];
        sample += channels;
    }
}

ALWAYS_INLINE const uint16_t *column_counts(const Strip *strip, int32_t x, int group) {
    return (const uint16_t *)&strip->columns[clamp64(x, strip->first, strip->end - 1) - strip->first]
        .groups[group];
}

/* The loops over bins are kept rolled, or the compiler would split them into scalars before it vectorises. */
ALWAYS_INLINE void move_group(const Strip *strip, WindowGroup *restrict window, int group, int32_t x) {
    int radius = strip->plane.radius;
    if (x - window->x > radius) {
        memset(window->counts, 0, sizeof window->counts);
        for (int32_t column = x - radius; column <= x + radius; column++) {
            const uint16_t *counts = column_counts(strip, column, group);
#pragma GCC unroll 1
            for (int i = 0; i < BINS; i++)
                window->counts[i] += counts[i];
        }
    } else {
        for (int32_t from = window->x; from < x; from++) {
            const uint16_t *entering = column_counts(strip, from + radius + 1, group);
            const uint16_t *leaving = column_counts(strip, from - radius, group);
#pragma GCC unroll 1
            for (int i = 0; i < BINS; i++)
                window->counts[i] += (int16_t)(entering[i] - leaving[i]);
        }
    }
    window->x = x;
}

ALWAYS_INLINE int bin_of_rank(const WindowGroup *window, int32_t rank) {
    int bin = 0;
#pragma GCC unroll 1
    for (int i = 0; i < BINS; i++)
        bin += window->counts[i] <= rank;
    return bin;
}

ALWAYS_INLINE void select_row(Strip strip, int32_t left, int32_t right, uint8_t *out) {
    WindowGroup window[GROUPS];
    for (int group = 0; group < GROUPS; group++)
        window[group].x = left - strip.plane.radius - 1;
    int32_t rank = (int32_t)median_rank(strip.plane.radius);
    for (int32_t x = left; x < right; x++) {
        move_group(&strip, &window[COARSE], COARSE, x);
        int coarse = bin_of_rank(&window[COARSE], rank);
        int32_t below = coarse > 0 ? window[COARSE].counts[coarse - 1] : 0;
        move_group(&strip, &window[coarse], coarse, x);
        out[x * strip.plane.channels] = (uint8_t)(coarse * BINS + bin_of_rank(&window[coarse], rank - below));
    }
}

ALWAYS_INLINE void sweep_strip(const Band *band, int channel, int32_t left, int32_t right) {
    MedianPlane plane = median_plane(band, channel);
    Strip strip = {plane, (int32_t)max64(left - plane.radius, 0),
                   (int32_t)min64(right + plane.radius, plane.width), (Column *)band->scratch->data};
    memset(strip.columns, 0, (size_t)(strip.end - strip.first) * sizeof(Column));
    int64_t top = band->out_rows.first;
    RowRange rows = window_rows(&plane, top);
    for (int64_t row = rows.first; row < rows.end; row++)
        count_row(&strip, row, (uint16_t)row_repeats(&plane, top, row));
    for (int64_t y = top; y < band->out_rows.end; y++) {
        if (y > top) {
            count_row(&strip, y - plane.radius - 1, (uint16_t)-1);
            count_row(&strip, y + plane.radius, 1);
        }
        select_row(strip, left, right, band_out_row(band, y) + channel);
    }
}

ALWAYS_INLINE Status sweep_strips(const Band *band, Error *error) {
    const Shape *shape = &band->stage->in;
    int64_t radius = median_radius(band->stage), width = max64(MIN_STRIP_WIDTH, 4 * radius);
    TRY(buffer_reserve(band->scratch, (width + 2 * radius) * (int64_t)sizeof(Column), error));
    for (int64_t left = 0; left < shape->width; left += width)
        for (int channel = 0; channel < shape->channels; channel++)
            sweep_strip(band, channel, (int32_t)left, (int32_t)min64(left + width, shape->width));
    return STATUS_OK;
}

SIMD_CLONES(sweep_strips)

const BandFunction median_by_columns[ISA_COUNT] = SIMD_TABLE(sweep_strips);
