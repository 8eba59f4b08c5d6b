/* Few colours, for a picture that stays a picture. */
#pragma once

#include "formats/palette/quantize.h"

/* Replaces each pixel with its colour in the palette that quantize() finds, and gives that palette's size. */
Status keep_few_colors(const Shape *shape, uint8_t *pixels, int max_colors, PaletteMethod method,
                       int *palette_size, Error *error);

/* Counts the different pixels of a picture of any depth. */
Status count_colors(const Shape *shape, const uint8_t *pixels, int64_t *count, Error *error);
