/* JPEG, through libjpeg-turbo. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat jpeg_reader;
extern const WriteFormat jpeg_writer;

/* As with ImageMagick and libvips, chroma is not halved from this quality up, where it would be the largest
 * loss. */
enum { JPEG_FULL_CHROMA_QUALITY = 90 };
enum { JPEG_ICC_PIECE = 65519, JPEG_MAX_ICC_PIECES = 255 };

/* For nvJPEG: the length of `file`, whose header the decoder has read, if it is gray or YCbCr in a usual
 * layout, and jpeg_whole_size() takes it; else 0. */
size_t jpeg_size_if_ordinary(const Decoder *decoder, const uint8_t *file, size_t size, Bytes *scratch);

static inline bool jpeg_holds_resolution(const Metadata *metadata) {
    return metadata->x_dpi > 0 && metadata->x_dpi <= UINT16_MAX && metadata->y_dpi <= UINT16_MAX;
}

static inline bool jpeg_holds_profile(const Metadata *metadata) {
    return metadata->icc.size > 0 && metadata->icc.size <= JPEG_MAX_ICC_PIECES * JPEG_ICC_PIECE;
}
