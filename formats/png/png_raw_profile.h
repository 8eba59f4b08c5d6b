/* ImageMagick and GIMP store EXIF, XMP and IPTC data in a PNG's texts, in hexadecimal. */
#pragma once

#include "ops/core/metadata.h"

/* How the name of such a text starts. The kind of data follows. */
#define RAW_PROFILE "Raw profile type "

/* Fills the block that `kind` names, unless it is filled already. Other kinds and damaged texts are passed
 * over. */
void png_take_raw_profile(const char *kind, const char *text, Metadata *metadata);

/* Appends the text for a block of that kind. */
void png_format_raw_profile(const char *kind, const Bytes *block, Bytes *text);
