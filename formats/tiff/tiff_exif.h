/* Other formats hold EXIF data as one block, and TIFF holds it as tags and directories of the file itself. */
#pragma once

#include "formats/tiff/tiff_fields.h"
#include "formats/tiff/tiff_library.h"

/* Makes a block, which stays empty if the page whose directory is at `offset` has no such data. */
void tiff_exif_read(const TiffSource *source, uint64_t offset, Bytes *block);

/* Sets a block's fields on the page that is about to be written. Its camera and GPS directories are appended to
 * `directories`, which the caller must write at `base` in the file. */
void tiff_exif_set(TIFF *tiff, const Bytes *block, uint64_t base, Bytes *directories);
