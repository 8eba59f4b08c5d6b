/* The properties that tell how an image's file stores it. */
#pragma once

#include "cli/magick/escapes/property.h"

extern const Property storage_properties[];
