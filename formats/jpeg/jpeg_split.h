/* Parts a JPEG file into the parameters and the input of jpeg_decode_op. */
#pragma once

#include "ops/codec/jpeg_decode.h"

/* Reads the header of `file`, for a picture scaled to `eighths` of its size, and never looks at the scan's
 * data. That starts at `*scan_at`, and its `*scan_size` bytes run to the end of the file: the kernels find the
 * end marker. False, with the results undefined, for a file or a scale that only libjpeg-turbo can decode. */
bool jpeg_split(const uint8_t *file, size_t size, int eighths, JpegDecodeParams *params, size_t *scan_at,
                size_t *scan_size);
