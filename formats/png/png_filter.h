/* PNG's filters, which store each byte as its difference from a guess made of its neighbours. */
#pragma once

#include "ops/core/numbers.h"

typedef enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH, FILTER_COUNT } PngFilter;

/* In both functions a row has `size` bytes and a pixel has `pixel`, at least 1. `above` is the row before,
 * unfiltered. */
void png_filter_row(PngFilter filter, const uint8_t *row, const uint8_t *above, int64_t size, int pixel,
                    uint8_t *out);
/* Works in place. `above` is zeros for the first row. Up to 7 bytes after each row are read, and not used. */
void png_unfilter_row(PngFilter filter, uint8_t *row, const uint8_t *above, int64_t size, int pixel);
