#include "formats/png/png_filter.h"

#include <string.h>

#include "ops/core/simd.h"

/* Paeth's guess is whichever neighbour is nearest to left + up - corner. This form has the same results in
 * fewer steps, and in 16 bits it vectorises. */
ALWAYS_INLINE int16_t guess(PngFilter filter, int16_t left, int16_t up, int16_t corner) {
    if (filter == FILTER_AVERAGE) return (int16_t)((left + up) >> 1);
    if (filter != FILTER_PAETH) return filter == FILTER_SUB ? left : up;
    int16_t threshold = (int16_t)(3 * corner - up - left), low = left < up ? left : up,
            high = left < up ? up : left;
    int16_t unless_high = high <= threshold ? low : corner;
    return threshold <= low ? high : unless_high;
}

ALWAYS_INLINE void filter_with(PngFilter filter, const uint8_t *row, const uint8_t *above, int64_t size,
                               int pixel, uint8_t *restrict out) {
    for (int i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - guess(filter, 0, above[i], 0));
    for (int64_t i = pixel; i < size; i++)
        out[i] = (uint8_t)(row[i] - guess(filter, row[i - pixel], above[i], above[i - pixel]));
}

void png_filter_row(PngFilter filter, const uint8_t *row, const uint8_t *above, int64_t size, int pixel,
                    uint8_t *out) {
    if (filter == FILTER_NONE) memcpy(out, row, (size_t)size);
    if (filter == FILTER_SUB) filter_with(FILTER_SUB, row, above, size, pixel, out);
    if (filter == FILTER_UP) filter_with(FILTER_UP, row, above, size, pixel, out);
    if (filter == FILTER_AVERAGE) filter_with(FILTER_AVERAGE, row, above, size, pixel, out);
    if (filter == FILTER_PAETH) filter_with(FILTER_PAETH, row, above, size, pixel, out);
}

/* Each pixel waits for the one before it. With `pixel` a constant, that one stays in registers. */
ALWAYS_INLINE void unfilter_with(PngFilter filter, uint8_t *restrict row, const uint8_t *above, int64_t size,
                                 int pixel) {
    uint8_t left[8] = {0}, corner[8] = {0};
    for (int64_t i = 0; i < size; i += pixel)
        for (int c = 0; c < pixel; c++) {
            uint8_t up = above[i + c];
            left[c] = row[i + c] = (uint8_t)(row[i + c] + guess(filter, left[c], up, corner[c]));
            corner[c] = up;
        }
}

/* The bytes of one pixel, each in a lane. Lanes beyond the pixel hold its neighbours, and are not stored. */
typedef int16_t Lanes __attribute__((vector_size(16)));
typedef uint8_t NarrowLanes __attribute__((vector_size(8)));

ALWAYS_INLINE Lanes load_lanes(const uint8_t *bytes) {
    NarrowLanes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, Lanes);
}

ALWAYS_INLINE Lanes choose(Lanes mask, Lanes if_set, Lanes if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

/* guess() for all bytes of a pixel at once, which the compiler does not find by itself. */
ALWAYS_INLINE void unfilter_paeth(uint8_t *row, const uint8_t *above, int64_t size, int pixel) {
    Lanes left = {0}, corner = {0};
    for (int64_t i = 0; i < size; i += pixel) {
        Lanes up = load_lanes(above + i), threshold = 3 * corner - up - left, low, high;
        for (int c = 0; c < 8; c++) {
            low[c] = left[c] < up[c] ? left[c] : up[c];
            high[c] = left[c] < up[c] ? up[c] : left[c];
        }
        left =
            (load_lanes(row + i) + choose(threshold > low, choose(high > threshold, corner, low), high)) & 255;
        NarrowLanes narrow = __builtin_convertvector(left, NarrowLanes);
        memcpy(row + i, &narrow, (size_t)pixel);
        corner = up;
    }
}

ALWAYS_INLINE void unfilter_pixels(PngFilter filter, uint8_t *row, const uint8_t *above, int64_t size,
                                   int pixel) {
    if (filter == FILTER_SUB) unfilter_with(FILTER_SUB, row, above, size, pixel);
    if (filter == FILTER_UP) unfilter_with(FILTER_UP, row, above, size, 1);
    if (filter == FILTER_AVERAGE) unfilter_with(FILTER_AVERAGE, row, above, size, pixel);
    if (filter == FILTER_PAETH) unfilter_paeth(row, above, size, pixel);
}

void png_unfilter_row(PngFilter filter, uint8_t *row, const uint8_t *above, int64_t size, int pixel) {
    if (pixel == 1) unfilter_pixels(filter, row, above, size, 1);
    if (pixel == 2) unfilter_pixels(filter, row, above, size, 2);
    if (pixel == 3) unfilter_pixels(filter, row, above, size, 3);
    if (pixel == 4) unfilter_pixels(filter, row, above, size, 4);
    if (pixel == 6) unfilter_pixels(filter, row, above, size, 6);
    if (pixel == 8) unfilter_pixels(filter, row, above, size, 8);
}
