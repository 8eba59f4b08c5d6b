/* Parts a JPEG file into the parameters and the input of our own decoders. */
#pragma once

#include "ops/codec/jpeg_decode.h"

/* Reads the header of a file of `size` bytes, for a picture scaled to `eighths` of its size. `file` holds the
 * first `in_hand` bytes, which must cover the header. The scan's data starts at `*scan_at` and runs to the end
 * of the file: the decoders find the end marker. False, with the results undefined, for a file or a scale that
 * only libjpeg-turbo can decode. */
bool jpeg_split(const uint8_t *file, size_t in_hand, size_t size, int eighths, JpegDecodeParams *params,
                size_t *scan_at);
