/* The colours that mandel shades its counts with. */
#pragma once

#include "ops/core/option.h"
#include "ops/engine/op.h"

enum { PALETTE_NONE, PALETTE_GRAY, PALETTE_DEFAULT };

typedef struct {
    const char *path; /* of an image whose top row is the gradient, or NULL */
    int named;
} PaletteChoice;

#define PALETTE_NAMES "dusk, ember, glacier, moss, opal, gray"

Status parse_palette(const Option *option, const char *text, void *field, Error *error);

/* One smooth cycle of PALETTE_LENGTH colours. `image` is the file that the palette names, if any. */
void fill_in_palette(const PaletteChoice *palette, const Operand *image, uint32_t *colors);
