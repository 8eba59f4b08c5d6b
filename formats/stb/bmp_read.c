/* stb refuses or misreads several ordinary kinds of BMP, so it is given each file in a plain form. */
#include <string.h>

#include "formats/stb/bmp_header.h"

typedef struct {
    Decoder base;
    BmpHeader header;
    FileView pixels;
} BmpDecoder;

enum { END_OF_LINE, END_OF_BITMAP, DELTA };

static uint8_t index_at(const uint8_t *bytes, int i, bool nibbles, bool repeated) {
    if (!nibbles) return bytes[repeated ? 0 : i];
    return (uint8_t)(bytes[repeated ? 0 : i / 2] >> (i % 2 ? 0 : 4) & 15);
}

/* Expands into zeroed rows of one byte a pixel. Pixels that the file skips keep colour 0. */
static Status expand_rle(BmpDecoder *decoder, uint8_t *rows, int64_t stride, Error *error) {
    const BmpHeader *header = &decoder->header;
    FileView code = decoder->pixels;
    bool nibbles = header->rle == BMP_RLE4;
    int64_t x = 0, y = 0;
    for (int64_t at = 0; at + 2 <= code.size;) {
        int count = code.data[at], escape = code.data[at + 1];
        bool repeated = count > 0;
        const uint8_t *bytes = code.data + at + (repeated ? 1 : 2);
        at += 2 + (repeated || escape < DELTA ? 0
                   : escape == DELTA          ? 2
                                              : round_up(nibbles ? (escape + 1) / 2 : escape, 2));
        if (at > code.size) break;
        if (repeated || escape > DELTA) {
            for (int i = 0; i < (repeated ? count : escape); i++, x++)
                if (x < header->width && y < header->height)
                    rows[y * stride + x] = index_at(bytes, i, nibbles, repeated);
        } else if (escape == END_OF_BITMAP) {
            return STATUS_OK;
        } else {
            x = escape == DELTA ? x + bytes[0] : 0;
            y += escape == DELTA ? bytes[1] : 1;
        }
    }
    if (y + (x >= header->width) < header->height)
        return input_truncated(decoder->base.input, "the BMP's pixels", error);
    return decoder_warn(&decoder->base, error, "truncated: the BMP lacks its end marker, but has every pixel");
}

static Status decode(Decoder *base, Error *error) {
    BmpDecoder *decoder = (BmpDecoder *)base;
    BmpHeader plain = decoder->header;
    if (plain.rle) plain.bits = 8;
    Bytes file = {0};
    bmp_format_header(&plain, &file);
    size_t size = (size_t)(bmp_stride(&plain) * plain.height);
    uint8_t *rows = bytes_extend(&file, size);
    Status status = bytes_status(&file, error);
    if (rows) memset(rows, 0, size);
    if (rows && plain.rle) status = expand_rle(decoder, rows, bmp_stride(&plain), error);
    if (rows && !plain.rle)
        memcpy(rows, decoder->pixels.data, (size_t)min64((int64_t)size, decoder->pixels.size));
    if (status == STATUS_OK) return stb_decode_built(&file, &base->rows.shape, &base->whole, error);
    bytes_free(&file);
    return status;
}

static Status check_plain_size(BmpDecoder *decoder, Error *error) {
    const BmpHeader *header = &decoder->header;
    int64_t missing = bmp_stride(header) * header->height - decoder->pixels.size,
            padding = bmp_stride(header) - ceil_div(header->width * header->bits, 8);
    if (missing <= 0) return STATUS_OK;
    if (missing > padding) return input_truncated(decoder->base.input, "the BMP's pixels", error);
    return decoder_warn(&decoder->base, error,
                        "truncated: the BMP lacks its last padding, but has every pixel");
}

static int channels_of(const BmpHeader *header) {
    if (header->bits > 8) return header->masks[3] ? 4 : 3;
    for (int i = 0; i < 256; i++)
        if (header->palette[i][0] != header->palette[i][1] || header->palette[i][1] != header->palette[i][2])
            return 3;
    return 1;
}

static Status open_image(Decoder *base, Error *error) {
    BmpDecoder *decoder = (BmpDecoder *)base;
    BmpHeader *header = &decoder->header;
    FileView file;
    TRY(view_whole_input(base->input, &file, error));
    TRY(bmp_parse_header(file, header, error));
    for (int i = 0; base->limits.indices && i < 256; i++)
        memset(header->palette[i], i, 3);
    TRY(stb_set_shape(base, picture_shape(header->width, header->height, channels_of(header), 255), error));
    decoder->pixels = (FileView){file.data + header->pixels_at, file.size - header->pixels_at};
    if (!header->rle) TRY(check_plain_size(decoder, error));
    base->metadata = (Metadata){.x_dpi = header->x_dpi, .y_dpi = header->y_dpi};
    base->stored = (StoredForm){.counts_per_cm = true};
    decoder_read_whole(base, decode);
    return STATUS_OK;
}

const ReadFormat bmp_reader = {
    .name = "bmp", .state_size = sizeof(BmpDecoder), .recognise = bmp_recognise, .open_image = open_image};
