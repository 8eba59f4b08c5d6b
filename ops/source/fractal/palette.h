#pragma once

#include "ops/core/option.h"
#include "ops/engine/companion.h"

enum { PALETTE_NONE, PALETTE_GRAY, PALETTE_DEFAULT };

typedef struct {
    Companion image; /* whose top row is the gradient, if it has a path */
    int named;
} Palette;

#define PALETTE_NAMES "dusk, ember, glacier, moss, opal, gray"

Status parse_palette(const Option *option, const char *text, void *field, Error *error);

/* One smooth cycle of PALETTE_LENGTH colours. */
void fill_in_palette(const Palette *palette, uint32_t *colors);
