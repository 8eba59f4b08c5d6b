/* Work on a JPEG's markers, around a codec that handles only its pixels. */
#pragma once

#include "formats/metadata.h"
#include "formats/output.h"

/* The length up to the end marker, if the file is a whole baseline JPEG of one scan; else 0. */
size_t jpeg_baseline_size(const uint8_t *file, size_t size);

/* Writes the file with the resolution and the profile in place of its own JFIF header. */
Status jpeg_write_with_metadata(Output *output, const uint8_t *file, size_t size, const Metadata *metadata,
                                Error *error);
