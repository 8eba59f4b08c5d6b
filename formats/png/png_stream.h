/* The part of a PNG from its first IDAT chunk on: one zlib stream cut into chunks, and then other chunks. */
#pragma once

#include <isa-l/igzip_lib.h>

#include "formats/core/decoder.h"

typedef struct {
    Decoder *decoder;
    int64_t chunk_left; /* bytes of the present IDAT that are not yet read; -1 once its checksum is read too */
    uint32_t crc;       /* of that IDAT so far */
    bool has_ended;     /* the input is past the PNG's last chunk */
    struct inflate_state inflater;
    uint8_t compressed[64 << 10];
} PngStream;

/* The decoder's input has just given the header of the first IDAT, whose data has `size` bytes. */
Status png_stream_open(PngStream *stream, Decoder *decoder, uint32_t size, Error *error);

/* Inflates exactly `size` bytes. It is quickest for 100 KB or more at a time. */
Status png_stream_read(PngStream *stream, uint8_t *out, int64_t size, Error *error);
/* After the last pixel: verifies the checksums, and steps past the end. A missing end is only a warning. */
Status png_stream_finish(PngStream *stream, Error *error);
/* Steps past the end, checking nothing. */
void png_stream_skip(PngStream *stream);
