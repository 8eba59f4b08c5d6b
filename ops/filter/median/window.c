/* Huang's method: one histogram slides down each column, a row of the window at a time. 16-bit histograms are
 * too large to keep one for each column. Coarse bins of 256 values bound the search for the median. */
#include <string.h>

#include "ops/filter/median/histogram.h"

enum { BINS = 256, BINS_A_STRIDE = 16 };

/* Neighbours tend to fall in one coarse bin. Spread over copies, their updates need not wait for each other. */
enum { COARSE_COPIES = 4 };

typedef struct {
    uint32_t fine[BINS * BINS], coarse[COARSE_COPIES][BINS];
} Histogram;

/* The index in a row of each of a window's samples. */
typedef struct {
    uint32_t count;
    int32_t at[2 * MAX_MEDIAN_RADIUS + 1];
} WindowColumns;

ALWAYS_INLINE void count_row(Histogram *restrict histogram, const uint8_t *row, const WindowColumns *columns,
                             uint32_t weight) {
#pragma GCC unroll 4
    for (uint32_t i = 0, count = columns->count; i < count; i++) {
        uint32_t value = get_sample(row, columns->at[i], true);
        histogram->fine[value] += weight;
        histogram->coarse[i % COARSE_COPIES][value / BINS] += weight;
    }
}

/* Finds which of BINS bins holds `rank`, and makes that a rank within the bin. */
ALWAYS_INLINE int find_bin(const uint32_t *counts, uint32_t *rank) {
    int bin = 0;
    for (;; bin += BINS_A_STRIDE) {
        uint32_t sum = 0;
#pragma GCC unroll 1
        for (int i = 0; i < BINS_A_STRIDE; i++)
            sum += counts[bin + i];
        if (sum > *rank) break;
        *rank -= sum;
    }
    for (; counts[bin] <= *rank; bin++)
        *rank -= counts[bin];
    return bin;
}

ALWAYS_INLINE void sum_coarse(const Histogram *histogram, uint32_t sums[BINS]) {
    for (int bin = 0; bin < BINS; bin++) {
        sums[bin] = 0;
        for (int copy = 0; copy < COARSE_COPIES; copy++)
            sums[bin] += histogram->coarse[copy][bin];
    }
}

/* Takes an empty histogram and leaves it empty. */
ALWAYS_INLINE void slide_down(const Band *band, int channel, int32_t x, Histogram *histogram) {
    MedianPlane plane = median_plane(band, channel);
    WindowColumns columns;
    columns.count = (uint32_t)(2 * plane.radius + 1);
    for (uint32_t i = 0; i < columns.count; i++)
        columns.at[i] = plane_column(&plane, x - plane.radius + (int32_t)i);
    int64_t top = band->out_rows.first;
    RowRange rows = window_rows(&plane, top);
    for (int64_t row = rows.first; row < rows.end; row++)
        count_row(histogram, plane_row(&plane, row), &columns, row_repeats(&plane, top, row));

    uint32_t coarse_counts[BINS] = {0};
    for (int64_t y = top; y < band->out_rows.end; y++) {
        if (y > top) {
            count_row(histogram, plane_row(&plane, y - plane.radius - 1), &columns, (uint32_t)-1);
            count_row(histogram, plane_row(&plane, y + plane.radius), &columns, 1);
        }
        uint32_t rank = median_rank(plane.radius);
        sum_coarse(histogram, coarse_counts);
        int base = find_bin(coarse_counts, &rank) * BINS;
        put_sample(band_out_row(band, y), x * plane.channels + channel, true,
                   (uint32_t)(base + find_bin(histogram->fine + base, &rank)));
    }
    for (int bin = 0; bin < BINS; bin++)
        if (coarse_counts[bin] > 0) memset(histogram->fine + bin * BINS, 0, BINS * sizeof(uint32_t));
    memset(histogram->coarse, 0, sizeof histogram->coarse);
}

ALWAYS_INLINE Status slide_windows(const Band *band, Error *error) {
    TRY(buffer_reserve(band->scratch, sizeof(Histogram), error));
    Histogram *histogram = memset(band->scratch->data, 0, sizeof(Histogram));
    for (int32_t x = 0; x < band->stage->in.width; x++)
        for (int channel = 0; channel < band->stage->in.channels; channel++)
            slide_down(band, channel, x, histogram);
    return STATUS_OK;
}

SIMD_CLONES(slide_windows)

const BandFunction median_by_window[ISA_COUNT] = SIMD_TABLE(slide_windows);
