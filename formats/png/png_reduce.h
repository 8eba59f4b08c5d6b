/* Finds a smaller way to store a whole picture in a PNG. */
#pragma once

#include "formats/palette/quantize.h"

/* Takes out alpha that is opaque everywhere and, if `may_be_gray`, colour that is gray everywhere. It works in
 * place, and changes `shape` to match. */
void png_drop_idle_channels(Shape *shape, uint8_t *pixels, bool may_be_gray);

/* Returns the fewest bits, of 1, 2, 4 and 8, that can number the palette's colours. */
int png_index_bits(const Palette *palette);
