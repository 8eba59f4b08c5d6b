#include <stdlib.h>

#include "formats/io/byte_order.h"
#include "formats/stb/stb.h"

enum {
    HEADER_SIZE = 18,
    TYPE_PALETTE = 1,
    TYPE_COLOR = 2,
    TYPE_GRAY = 3,
    TYPE_RLE = 8,
    ALPHA_BITS = 15,
    RIGHT_TO_LEFT = 16
};

typedef struct {
    int type, bits, color_bits, descriptor;
    bool rle;
    int64_t width, height, palette_size, pixels_at;
} TgaHeader;

typedef struct {
    Decoder base;
    FileView file;
    TgaHeader header;
} TgaDecoder;

static TgaHeader parse_header(const uint8_t *bytes) {
    TgaHeader header = {.type = bytes[2] & ~TYPE_RLE,
                        .rle = bytes[2] & TYPE_RLE,
                        .bits = bytes[16],
                        .descriptor = bytes[17],
                        .width = load_number(bytes + 12, 2, false),
                        .height = load_number(bytes + 14, 2, false)};
    header.color_bits = header.type == TYPE_PALETTE ? bytes[7] : header.bits;
    header.palette_size = bytes[1] ? load_number(bytes + 5, 2, false) * ceil_div(bytes[7], 8) : 0;
    header.pixels_at = HEADER_SIZE + bytes[0] + header.palette_size;
    return header;
}

/* TGA has no signature, so it is tried last, by whether its header makes sense. */
static bool recognise(Input *input) {
    const uint8_t *bytes = NULL;
    if (input_peek(input, HEADER_SIZE, &bytes) < HEADER_SIZE) return false;
    TgaHeader header = parse_header(bytes);
    int bits = header.color_bits;
    bool narrow = header.bits == 8 || header.bits == 16,
         color = bits == 15 || bits == 16 || bits == 24 || bits == 32;
    bool sensible = header.type == TYPE_GRAY    ? narrow
                    : header.type == TYPE_COLOR ? color
                                                : header.type == TYPE_PALETTE && narrow && color;
    return sensible && bytes[1] == (header.type == TYPE_PALETTE) && header.width > 0 && header.height > 0 &&
           header.descriptor < 64;
}

static bool is_whole(FileView file, const TgaHeader *header) {
    int64_t at = header->pixels_at, left = header->width * header->height, pixel = ceil_div(header->bits, 8);
    if (!header->rle) return at + left * pixel <= file.size;
    while (left > 0 && at < file.size) {
        int64_t count = min64((file.data[at] & 127) + 1, left);
        at += 1 + (file.data[at] & 128 ? 1 : count) * pixel;
        left -= count;
    }
    return left == 0 && at <= file.size;
}

static Status decode(Decoder *base, Error *error) {
    const TgaDecoder *decoder = (TgaDecoder *)base;
    const Shape *shape = &base->rows.shape;
    TRY(stb_decode(decoder->file, shape, &base->whole, error));
    if (shape->channels != 4 || decoder->header.descriptor & ALPHA_BITS) return STATUS_OK;
    /* With no alpha bits declared, the fourth byte is alpha in some files and zero padding in others. */
    for (int64_t i = 3; i < image_bytes(shape); i += 4)
        if (base->whole[i] != 0) return STATUS_OK;
    for (int64_t i = 3; i < image_bytes(shape); i += 4)
        base->whole[i] = 255;
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    enum { MIRRORED = 2 };
    TgaDecoder *decoder = (TgaDecoder *)base;
    TRY(view_whole_input(base->input, &decoder->file, error));
    TgaHeader header = decoder->header = parse_header(decoder->file.data);
    int channels = header.type == TYPE_GRAY ? header.bits / 8 : header.color_bits == 32 ? 4 : 3;
    TRY(stb_set_shape(base, picture_shape(header.width, header.height, channels, 255), error));
    if (!is_whole(decoder->file, &header)) return input_truncated(base->input, "the TGA's pixels", error);
    if (header.type == TYPE_PALETTE && load_number(decoder->file.data + 3, 2, false) != 0)
        return FAIL(error, "a TGA whose palette does not start at entry 0 is not read");
    if (header.descriptor & RIGHT_TO_LEFT) base->metadata.orientation = MIRRORED;
    decoder_read_whole(base, decode);
    return STATUS_OK;
}

const ReadFormat tga_reader = {
    .name = "tga", .state_size = sizeof(TgaDecoder), .recognise = recognise, .open_image = open_image};
