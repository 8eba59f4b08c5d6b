/* The properties that are measured on the pixels. */
#pragma once

#include "cli/magick/escapes/property.h"

extern const Property pixel_properties[];

/* Prints the colour at a place such as p{3,4}. A NULL subject only checks the place. */
Status print_pixel(Subject *subject, const char *place, bool in_hex, Bytes *out, Error *error);
