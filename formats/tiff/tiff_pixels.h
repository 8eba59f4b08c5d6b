/* Turns a TIFF page's stored samples into our pixels. */
#pragma once

#include "formats/core/ink.h"
#include "formats/tiff/tiff_page.h"

/* Converts `width` pixels. `planes` holds a row of each plane of a planar page, or else the one row.
 * `inks` is a CMYK page's profile, or NULL. */
void tiff_pixels_convert(const TiffPage *page, InkProfile *inks, const uint8_t *const *planes, int64_t width,
                         uint8_t *out);

/* Fills `size` bytes of a strip or tile with stored samples of this value; with zeros if they cannot hold it.
 */
void tiff_pixels_fill(const TiffPage *page, double value, uint8_t *block, int64_t size);
