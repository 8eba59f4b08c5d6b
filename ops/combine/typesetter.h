/* Shapes and draws text with Pango, which is loaded on first use. The text is never taken for markup. */
#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"

enum { MAX_TEXT_SIZE = 10000 };

typedef struct {
    const char *font; /* a font file, or a family with an optional style; NULL for the system's sans-serif */
    double size;      /* of the em, in pixels */
    Color color;
    double degrees; /* clockwise */
    /* Optional, ended by NULL: families for which the system's nearest will do if they are not installed. */
    const char *const *loose_families;
} TextStyle;

/* The entries for a table of options. `field` is a TextStyle in the struct `Params`. */
/* clang-format off */
#define TEXT_STYLE_OPTIONS(Params, field, default_size, default_color) \
    {"font", 0, "F", parse_text, offsetof(Params, field) + offsetof(TextStyle, font), \
     .help = "a font file, or a name such as 'DejaVu Serif Bold' (default sans)"}, \
    {"size", 0, "PIXELS", parse_real, offsetof(Params, field) + offsetof(TextStyle, size), 1, MAX_TEXT_SIZE, \
     .help = "the font's size (default " default_size ")"}, \
    {"color", 0, "C", parse_color, offsetof(Params, field) + offsetof(TextStyle, color), \
     .help = "the letters' colour (default " default_color ")"}
/* clang-format on */

typedef struct {
    Size size;        /* of the box that the lines fill */
    int64_t baseline; /* of the first line, from the box's top */
    int64_t headroom; /* from the box's top to that of the ink, before any turn */
    /* What the letters may touch, from the box's top left corner, about which they are turned. It may be empty
     * or stick out. */
    Rectangle ink;
} TextBox;

/* Where the style's turn takes a point of the box. */
Offset turned_point(double degrees, Offset point);

/* For one thread at a time. */
typedef struct Typesetter Typesetter;

/* It fails if Pango or the font is missing. Call typesetter_close() whatever the result. */
Status typesetter_open(const TextStyle *style, Typesetter **opened, Error *error);
void typesetter_close(Typesetter *typesetter);

/* Sets lines of text, aligned to the side that `gravity` names. It fails if the text is not UTF-8, is too long
 * for its size, or has a character that no installed font has. */
Status typeset_lines(Typesetter *typesetter, const char *text, Gravity gravity, TextBox *box, Error *error);

/* Sets any bytes, such as a file's name, as one line or, if it `has_lines`, as centred ones. A line that is
 * wider than `width` loses its middle. */
TextBox typeset_label(Typesetter *typesetter, const char *text, int64_t width, bool has_lines);

/* The whole pixels that a line needs above its baseline, plus those below. */
int64_t typesetter_line_room(Typesetter *typesetter);

/* Draws a part of the text that was last set, as one byte of opacity a pixel. `window` counts as `ink` does. */
void typesetter_draw(Typesetter *typesetter, Rectangle window, uint8_t *opacities);
