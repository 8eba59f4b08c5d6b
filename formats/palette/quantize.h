/* Turns a picture into a palette and one index for each pixel, for the formats that store it so. */
#pragma once

#include "ops/core/image.h"

enum { MAX_PALETTE_COLORS = 256 };

typedef struct {
    uint8_t colors[MAX_PALETTE_COLORS][4]; /* RGBA; those that are not opaque come first */
    int count;
} Palette;

/* Zeros give the closest picture. */
typedef struct {
    bool no_dither;
    bool is_quick; /* about a third of the time, for about 1 dB more error */
} PaletteMethod;

/* Entries for the options of a format whose parameters have an int64_t `colors` and a PaletteMethod `method`.
 */
/* clang-format off */
#define PALETTE_OPTIONS(Params, help_on_colors) \
    {"colors", 0, "N", parse_integer, offsetof(Params, colors), 2, MAX_PALETTE_COLORS, .help = (help_on_colors)}, \
    {"quick-palette", .offset = offsetof(Params, method.is_quick), \
     .help = "choose the colours sooner, and a little less well"}, \
    {"no-dither", .offset = offsetof(Params, method.no_dither), \
     .help = "give each pixel the palette's nearest colour"}
/* clang-format on */

/* In both functions the picture has 1 to 4 channels and maxval 255, `max_colors` is 2 to 256, and `indices` has
 * room for a byte a pixel. The result depends on the pixels alone, never on the number of threads. */

/* Finds the palette that holds the picture exactly, or returns false if it has too many colours. It needs no
 * library, and gives up within the first rows of a photograph. */
bool find_exact_palette(const Shape *shape, const uint8_t *pixels, int max_colors, Palette *palette,
                        uint8_t *indices);

/* Finds the exact palette if there is one, and otherwise the best that libimagequant can. It fails if that
 * library is missing, the picture is past its limit, or memory runs out. */
Status quantize(const Shape *shape, const uint8_t *pixels, int max_colors, PaletteMethod method,
                Palette *palette, uint8_t *indices, Error *error);
