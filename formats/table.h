/* The formats that are built in. Both lists end with NULL. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat *const read_formats[];
extern const WriteFormat *const write_formats[];

/* By name or extension, in any letter case; NULL if there is none. */
const WriteFormat *write_format_named(const char *name);
/* What a batch writes, without --format, for input of this format name or extension; never NULL. It is the
 * same format, except that HEIC becomes JPEG, and GIF, whose palette would spoil most results, becomes PNG,
 * as does every other format that we only read. */
const WriteFormat *batch_format_for(const char *name);

/* What follows the last dot of the file's name; NULL if nothing does. */
const char *extension_of(const char *path);
/* For finding images in a folder. It takes NULL. */
bool is_image_extension(const char *extension);
