/* What the chunks before a PNG's pixels say. */
#pragma once

#include "formats/core/decoder.h"

typedef struct {
    Shape shape;       /* of the image that we make of it */
    int bits, samples; /* as stored */
    bool is_interlaced;
    /* A palette image, or a gray one of few bits or with a transparent level, is looked up in `colors`. */
    bool is_looked_up;
    uint8_t colors[256][MAX_CHANNELS];
    uint16_t transparent[3];   /* otherwise, the colour that is transparent if `shape` has more channels than
                                  samples */
    uint32_t first_chunk_size; /* of the first IDAT */
} PngHeader;

/* Reads the decoder's input up to the data of the first IDAT, and fills in the decoder's metadata. */
Status png_header_read(Decoder *decoder, PngHeader *header, Error *error);

/* Turns a row of `width` stored pixels into ours. */
void png_header_expand(const PngHeader *header, const uint8_t *stored, int64_t width, uint8_t *out);
