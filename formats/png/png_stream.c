#include "formats/png/png_stream.h"

#include <libdeflate.h>

#include "formats/io/byte_order.h"
#include "formats/png/png.h"
#include "ops/core/library.h"

#define ISAL_FUNCTIONS(X) X(isal_inflate_init) X(isal_inflate)
static struct { ISAL_FUNCTIONS(LIBRARY_POINTER) } isal;
static Library library = {.purpose = "reading PNG",
                          .soname = "libisal.so.2",
                          .package = "libisal2",
                          LIBRARY_FUNCTIONS(ISAL_FUNCTIONS, isal)};

static void begin_chunk(PngStream *stream, uint32_t size) {
    stream->chunk_left = size;
    stream->crc = libdeflate_crc32(0, "IDAT", 4);
}

Status png_stream_open(PngStream *stream, Decoder *decoder, uint32_t size, Error *error) {
    TRY(library_load(&library, error));
    stream->decoder = decoder;
    stream->has_ended = false;
    isal.isal_inflate_init(&stream->inflater);
    stream->inflater.crc_flag = ISAL_ZLIB;
    begin_chunk(stream, size);
    return STATUS_OK;
}

static Status read_exactly(Input *input, uint8_t *to, size_t size, Error *error) {
    return input_read(input, to, size) == size ? STATUS_OK : input_truncated(input, "the PNG data", error);
}

/* Hands the inflater more bytes. It hands it none once the IDATs are over. */
static Status refill(PngStream *stream, Error *error) {
    Input *input = stream->decoder->input;
    stream->inflater.avail_in = 0;
    while (stream->chunk_left <= 0) {
        uint8_t crc[PNG_CHUNK_CHECKSUM];
        const uint8_t *header = NULL;
        if (stream->chunk_left == 0) {
            TRY(read_exactly(input, crc, sizeof crc, error));
            if (load_number(crc, 4, true) != stream->crc) return FAIL(error, "damaged PNG: IDAT: CRC error");
            stream->chunk_left = -1;
        }
        if (input_peek(input, PNG_CHUNK_HEADER, &header) < PNG_CHUNK_HEADER || !png_chunk_is(header, "IDAT"))
            return STATUS_OK;
        begin_chunk(stream, load_number(header, 4, true));
        input_skip(input, PNG_CHUNK_HEADER);
    }
    size_t size = (size_t)min64(stream->chunk_left, sizeof stream->compressed);
    TRY(read_exactly(input, stream->compressed, size, error));
    stream->crc = libdeflate_crc32(stream->crc, stream->compressed, size);
    stream->chunk_left -= (int64_t)size;
    stream->inflater.next_in = stream->compressed;
    stream->inflater.avail_in = (uint32_t)size;
    return STATUS_OK;
}

/* Stops when the room is full or the data ends, and leaves ISA-L's last result in `code`. */
static Status inflate_into(PngStream *stream, uint8_t *out, uint32_t size, int *code, Error *error) {
    struct inflate_state *inflater = &stream->inflater;
    inflater->next_out = out;
    inflater->avail_out = size;
    for (;;) {
        *code = isal.isal_inflate(inflater);
        if (*code != ISAL_DECOMP_OK || inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return STATUS_OK;
        if (inflater->avail_in == 0) TRY(refill(stream, error));
        if (inflater->avail_in == 0) return STATUS_OK;
    }
}

Status png_stream_read(PngStream *stream, uint8_t *out, int64_t size, Error *error) {
    int code = ISAL_DECOMP_OK;
    TRY(inflate_into(stream, out, (uint32_t)size, &code, error));
    if (code == ISAL_INCORRECT_CHECKSUM) return FAIL(error, "damaged PNG: the checksum of its pixels is wrong");
    if (code != ISAL_DECOMP_OK) return FAIL(error, "damaged PNG: its compressed data is invalid");
    if (stream->inflater.avail_out == 0) return STATUS_OK;
    const uint8_t *header = NULL;
    if (input_peek(stream->decoder->input, PNG_CHUNK_HEADER, &header) < PNG_CHUNK_HEADER)
        return input_truncated(stream->decoder->input, "the PNG data", error);
    return FAIL(error, "damaged PNG: not enough image data");
}

void png_stream_skip(PngStream *stream) {
    Input *input = stream->decoder->input;
    if (stream->chunk_left >= 0) input_skip(input, stream->chunk_left + PNG_CHUNK_CHECKSUM);
    stream->chunk_left = -1;
    uint8_t header[PNG_CHUNK_HEADER];
    while (!stream->has_ended && input_read(input, header, sizeof header) == sizeof header) {
        int64_t rest = (int64_t)load_number(header, 4, true) + PNG_CHUNK_CHECKSUM;
        if (header[4] < 'A' || input_skip(input, rest) < rest) return;
        stream->has_ended = png_chunk_is(header, "IEND");
    }
}

Status png_stream_finish(PngStream *stream, Error *error) {
    /* Data beyond the last row does no harm, and is not inflated. */
    uint8_t surplus = 0;
    int code = ISAL_DECOMP_OK;
    if (stream->inflater.block_state != ISAL_BLOCK_FINISH) TRY(inflate_into(stream, &surplus, 1, &code, error));
    if (code == ISAL_INCORRECT_CHECKSUM)
        TRY(decoder_warn(stream->decoder, error, "damaged PNG: the checksum of its pixels is wrong"));
    while (stream->chunk_left >= 0)
        TRY(refill(stream, error));
    png_stream_skip(stream);
    TRY(input_status(stream->decoder->input, error));
    if (stream->has_ended) return STATUS_OK;
    return decoder_warn(stream->decoder, error, "truncated: the PNG lacks its end marker, but has every pixel");
}
