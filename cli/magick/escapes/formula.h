/* The arithmetic of %[fx:...], on an image's size and statistics. It reads no single pixels. */
#pragma once

#include "cli/magick/escapes/property.h"

/* Works out the formula that starts `*text`, and steps past it. A NULL subject only checks it. */
Status scan_formula(Subject *subject, const char **text, double *value, Error *error);
/* Appends the value of a text that is one whole formula. */
Status print_formula(Subject *subject, const char *text, Bytes *out, Error *error);
