/* Work on a JPEG's markers, around a codec that handles only its pixels. */
#pragma once

#include "formats/io/output.h"
#include "ops/core/metadata.h"

/* Where the compressed data starts; 0 unless the file is a baseline JPEG. */
size_t jpeg_baseline_scan_start(const uint8_t *file, size_t size);

/* Writes the file with the resolution and the profile in place of its own JFIF header. */
Status jpeg_write_with_metadata(Output *output, const uint8_t *file, size_t size, const Metadata *metadata,
                                Error *error);
