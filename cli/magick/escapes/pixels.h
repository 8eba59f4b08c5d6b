/* The properties that are measured on the pixels. */
#pragma once

#include "cli/magick/escapes/property.h"

extern const Property pixel_properties[];
