/* Colours as ImageMagick writes them. */
#pragma once

#include "ops/core/color.h"

/* Stores a Color. It takes what parse_color() does, with ImageMagick's meaning for the few names that differ,
 * and also srgb(), gray(), hsl() and 16-bit hexadecimal. */
Status parse_magick_color(const Option *option, const char *text, void *field, Error *error);

#define COLOR_NONE ((Color){.given = true, .transparency = 255})
