/* The properties that tell how an image's file stores it. */
#pragma once

#include "cli/magick/escapes/property.h"

extern const Property storage_properties[];

/* Prints the field that `numbers` names, as in "2:120". With a NULL subject it only checks them. */
Status print_iptc_field(Subject *subject, const char *numbers, Bytes *out, Error *error);
