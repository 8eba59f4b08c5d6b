/* Moves metadata between a JPEG's markers and a Metadata. These functions must run below a JPEG_CATCH. */
#pragma once

#include "formats/jpeg/jpeg_errors.h"
#include "ops/core/metadata.h"

/* The first comes before jpeg_read_header(), and the second after it. */
void jpeg_save_metadata_markers(struct jpeg_decompress_struct *jpeg);
void jpeg_read_metadata(struct jpeg_decompress_struct *jpeg, Metadata *metadata);

/* Calls jpeg_start_compress(), and writes the metadata. Refuses an EXIF or XMP block that no marker can hold.
 */
Status jpeg_start_with_metadata(struct jpeg_compress_struct *jpeg, const Metadata *metadata, Error *error);
