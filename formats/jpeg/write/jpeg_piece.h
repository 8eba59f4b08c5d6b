/* Compresses a band of rows apart from the others, so that threads can share one baseline JPEG.
 *
 * libjpeg takes the band as a picture of its own. Its bits are then those of the whole picture's scan, but for
 * two things that jpeg_join() mends: they start on a byte, and the first DC coefficient of each channel is a
 * difference from 0, not from the band before. */
#pragma once

#include <endian.h>
#include <string.h>

#include "formats/jpeg/write/jpeg_options.h"

typedef struct {
    int64_t dc_start, dc_end; /* the bits that state the first DC */
    int first_dc, last_dc;
} JpegPieceChannel;

/* A piece is its bits, with no stuffing, and then this label. */
typedef struct {
    int64_t bit_count;
    JpegPieceChannel channels[3];
} JpegPieceLabel;

/* Fills the empty `piece`. The band must start at a whole row of the scan's units (the standard's MCUs), and
 * end at one or with the picture. */
Status jpeg_compress_piece(const JpegParams *params, const Metadata *metadata, const Shape *band,
                           const uint8_t *pixels, Bytes *piece, Error *error);

/* Up to 32 bits of a piece, as a number. It touches the 8 bytes from there on, which the label leaves room for.
 */
static inline uint32_t jpeg_bits_at(const uint8_t *bits, int64_t at, int count) {
    uint64_t word = 0;
    memcpy(&word, bits + at / 8, sizeof word);
    return (uint32_t)(be64toh(word) << at % 8 >> 32 >> (32 - count));
}
