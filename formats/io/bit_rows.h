/* Rows that hold several samples in each byte. */
#pragma once

#include <stdint.h>

/* Packs `count` samples of 1, 2, 4 or 8 bits, the first at the top of its byte. Zeros fill the last byte. */
void pack_row(const uint8_t *samples, int64_t count, int bits, uint8_t *out);
/* The same for one bit each, in the formats that have 1 for black. */
void pack_inverted_row(const uint8_t *samples, int64_t count, uint8_t *out);
