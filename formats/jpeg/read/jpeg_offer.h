/* Offers a JPEG to one of our own decoders, without using up the input. */
#pragma once

#include "formats/io/input.h"
#include "ops/codec/jpeg_decode.h"
#include "ops/engine/rows.h"

typedef struct {
    RowReader bytes; /* the file, from the scan's data on */
    JpegDecodeParams params;
    const Input *input;
    int64_t offset;        /* of the scan's data in a regular file */
    const uint8_t *peeked; /* or that data itself, from a pipe */
} JpegOffer;

/* `input` stands at the start of a file whose header has `header_size` bytes. Returns false for a file that
 * only libjpeg-turbo can decode. The offer lasts until the input is next used. */
bool jpeg_offer(JpegOffer *offer, Input *input, size_t header_size, int eighths);
