/* EXIF fields by their names in the standard, with their values as they are stored. */
#pragma once

#include "ops/core/bytes.h"

/* Appends the value of the field `name`, in any letter case, or nothing if there is none. Numbers have commas
 * between them, and a fraction is N/D. A name with '*' in it gives a line exif:NAME=VALUE for each field that
 * matches. It fails if libexif is needed and missing. */
Status exif_print_tags(const Bytes *block, const char *name, Bytes *out, Error *error);
