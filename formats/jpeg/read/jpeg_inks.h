/* Reads a CMYK JPEG's rows as RGB. */
#pragma once

#include "formats/core/ink.h"
#include "formats/jpeg/jpeg_errors.h"

/* `inks` has room for a row of four samples to the pixel, and `profile` may be NULL. It must run below a
 * JPEG_CATCH. */
void jpeg_read_ink_row(struct jpeg_decompress_struct *jpeg, JSAMPROW inks, InkProfile *profile, uint8_t *out);
