/* A TIFF's IPTC data is a string of bytes, which many programs and old versions of libtiff call 32-bit numbers.
 */
#pragma once

#include "formats/tiff/tiff_fields.h"
#include "formats/tiff/tiff_library.h"

/* Appends the data of the page whose directory is at `offset`, if it has any. */
void tiff_iptc_read(const TiffSource *source, uint64_t offset, Bytes *iptc);

/* Sets it on the page that is about to be written. It may pad `iptc` with zeros. */
void tiff_iptc_set(TIFF *tiff, Bytes *iptc);
