/* The properties that need no pixels. */
#pragma once

#include "cli/magick/escapes/property.h"

extern const Property header_properties[];
/* In the order of EXIF's numbers, and ended by NULL. */
extern const char *const orientation_names[];

/* Appends the line that identify prints without -format. */
Status print_summary_line(Subject *subject, Bytes *out, Error *error);
