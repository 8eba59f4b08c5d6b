/* Checks a JPEG's compressed data without decoding it, for a decoder that does not. Where the data stops short,
 * nvJPEG's hardware reports success and leaves in the rest of the picture the pixels of an earlier one.
 *
 * libjpeg-turbo can skip over the data too, but takes twice as long, which would starve the hardware. */
#pragma once

#include <stdio.h>

#include <jpeglib.h>

#include "ops/core/bytes.h"

/* The length up to the end marker, if the file is baseline and its one scan holds every block; else 0.
 * `header` has read the same file's header. A lone component must have sampling factors of 1. */
size_t jpeg_whole_size(const struct jpeg_decompress_struct *header, const uint8_t *file, size_t size,
                       Bytes *scratch);
