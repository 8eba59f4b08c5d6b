/* Moves metadata between a JPEG's markers and a Metadata. These functions must run below a JPEG_CATCH. */
#pragma once

#include "formats/core/encoder.h"
#include "formats/jpeg/jpeg_errors.h"

/* The first comes before jpeg_read_header(), and the second after it. */
void jpeg_save_metadata_markers(struct jpeg_decompress_struct *jpeg);
void jpeg_read_metadata(struct jpeg_decompress_struct *jpeg, Metadata *metadata);

/* Calls jpeg_start_compress(), and writes the encoder's metadata. It warns of a block that is too large. */
void jpeg_start_with_metadata(struct jpeg_compress_struct *jpeg, Encoder *encoder);
