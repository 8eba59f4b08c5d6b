/* Makes a frame compress better, at a small cost in accuracy. GIF's compression, LZW, writes one code for each
 * string of pixels that it has met before. Where such a string would end, a pixel may take another colour of
 * the palette that lets it go on. */
#pragma once

#include "formats/palette/quantize.h"

/* `indices` approximate `count` RGBA `pixels`, and are changed in place. A pixel's error grows by at most a few
 * levels; clear pixels stay clear and the others opaque. If `indices` are exact, they stay so. */
void lengthen_strings(const uint8_t *pixels, int64_t count, const Palette *palette, uint8_t *indices);
