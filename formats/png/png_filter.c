#include "formats/png/png_filter.h"

#include <string.h>

#include "ops/core/simd.h"

/* Paeth's guess is whichever neighbour is nearest to left + up - corner. This form has the same results in
 * fewer steps, and in 16 bits it vectorises. */
#define DEFINE_GUESS(name, Number)                                                                             \
    ALWAYS_INLINE Number name(PngFilter filter, Number left, Number up, Number corner) {                       \
        if (filter != FILTER_PAETH)                                                                            \
            return filter == FILTER_SUB ? left : filter == FILTER_UP ? up : (Number)((left + up) >> 1);        \
        Number threshold = (Number)(3 * corner - up - left), low = left < up ? left : up,                      \
               high = left < up ? up : left;                                                                   \
        Number unless_high = high <= threshold ? low : corner;                                                 \
        return threshold <= low ? high : unless_high;                                                          \
    }
DEFINE_GUESS(guess_narrow, int16_t)
DEFINE_GUESS(guess, int)

ALWAYS_INLINE void filter_with(PngFilter filter, const uint8_t *row, const uint8_t *above, int64_t size,
                               int pixel, uint8_t *restrict out) {
    for (int i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - guess(filter, 0, above[i], 0));
    for (int64_t i = pixel; i < size; i++)
        out[i] = (uint8_t)(row[i] - guess_narrow(filter, row[i - pixel], above[i], above[i - pixel]));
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
    int left[8] = {0}, corner[8] = {0};
    for (int64_t i = 0; i < size; i += pixel)
        for (int c = 0; c < pixel; c++) {
            int up = above[i + c];
            left[c] = row[i + c] = (uint8_t)(row[i + c] + guess(filter, left[c], up, corner[c]));
            corner[c] = up;
        }
}

ALWAYS_INLINE void unfilter_pixels(PngFilter filter, uint8_t *row, const uint8_t *above, int64_t size,
                                   int pixel) {
    if (filter == FILTER_SUB) unfilter_with(FILTER_SUB, row, above, size, pixel);
    if (filter == FILTER_UP) unfilter_with(FILTER_UP, row, above, size, 1);
    if (filter == FILTER_AVERAGE) unfilter_with(FILTER_AVERAGE, row, above, size, pixel);
    if (filter == FILTER_PAETH) unfilter_with(FILTER_PAETH, row, above, size, pixel);
}

void png_unfilter_row(PngFilter filter, uint8_t *row, const uint8_t *above, int64_t size, int pixel) {
    if (pixel == 1) unfilter_pixels(filter, row, above, size, 1);
    if (pixel == 2) unfilter_pixels(filter, row, above, size, 2);
    if (pixel == 3) unfilter_pixels(filter, row, above, size, 3);
    if (pixel == 4) unfilter_pixels(filter, row, above, size, 4);
    if (pixel == 6) unfilter_pixels(filter, row, above, size, 6);
    if (pixel == 8) unfilter_pixels(filter, row, above, size, 8);
}
