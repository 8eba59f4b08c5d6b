/* Colours given on the command line, and the pixels that stand for them. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/option.h"

typedef struct {
    uint8_t red, green, blue;
    bool given;           /* set by the parser */
    uint8_t transparency; /* 255 less alpha, so that a colour is opaque unless it says otherwise */
} Color;

/* One pixel, laid out as in an image. */
typedef union {
    uint8_t bytes[MAX_PIXEL_BYTES];
    uint16_t wide[MAX_CHANNELS];
} Pixel;

/* Stores a Color from '#rgb', '#rrggbb', '#rrggbbaa', 'rgb()', 'rgba()', none, or a CSS or X11 name. */
Status parse_color(const Option *option, const char *text, void *field, Error *error);

/* For an op's wants(): the picture with the channels that it needs to show `color`. Gray becomes RGB for a
 * colour that is not gray, and alpha is added for one that is not opaque, unless data holds alpha's place. */
Shape shape_for_color(Shape picture, Color color);
/* The same, but a gray picture stays gray. */
Shape shape_for_alpha(Shape picture, Color color);

/* The pixel of that colour; in a gray image, of its gray value. The colour's alpha is lost unless the image has
 * alpha, and a channel of data is 0. For int32 and float32, which have no white, it is all zeros. */
Pixel color_pixel(Color color, const Shape *shape);

/* Writes `count` copies of a pixel of `size` bytes. */
void fill_pixels(uint8_t *out, int64_t count, const Pixel *pixel, int size);

/* ppmtopgm's two formulas; `wide` is for a maxval above 255. */
SHARED_FN uint32_t gray_value(uint32_t red, uint32_t green, uint32_t blue, bool wide) {
    if (!wide) return (77 * red + 150 * green + 29 * blue + 128) >> 8;
    return (uint32_t)(int32_t)(.2989 * (int32_t)red + .5866 * (int32_t)green + .1145 * (int32_t)blue + .5);
}
