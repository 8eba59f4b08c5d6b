/* Makes the frames of a GIF: what must be drawn on the screen to show the next image, with its own palette. */
#pragma once

#include "formats/palette/quantize.h"
#include "ops/core/geometry.h"

/* Every image here is 8-bit RGBA of one `shape`. */

typedef struct {
    Rectangle area;
    Palette palette;
    uint8_t *indices; /* of the area; for free() */
    int clear_index;  /* of the pixels that leave the screen as it is; -1 if there is none */
} GifFrame;

/* Makes each pixel opaque or all zeros, which is all that GIF can show. The functions below expect that. */
void make_opaque_or_clear(const Shape *shape, uint8_t *pixels);

/* Replaces the pixels by the nearest of a palette of `colors`. It fails as quantize() does. */
Status reduce_colors(const Shape *shape, uint8_t *pixels, int colors, PaletteMethod method, Error *error);

/* Whether `next` is clear somewhere that `pixels` is not. Drawing cannot do that; the screen must be wiped. */
bool needs_wipe(const Shape *shape, const uint8_t *pixels, const uint8_t *next);

/* Fills in a frame, whose `area` is set, that turns `screen` into `pixels` there. `screen` is NULL if it is all
 * clear. Free `indices` whatever the result. It fails as quantize() does. */
Status make_frame(const Shape *shape, const uint8_t *screen, const uint8_t *pixels, PaletteMethod method,
                  GifFrame *frame, Error *error);
