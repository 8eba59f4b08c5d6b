/* The picture is the largest entry, and of those the one with the most colours, unless all are asked for. */
#include <string.h>

#include "formats/core/canvas.h"
#include "formats/ico/ico.h"
#include "formats/png/png.h"

typedef struct {
    CanvasDecoder canvas;
    FileView entry;
    int64_t entry_count;
    /* For a PNG file: */
    Input png_input;
    Decoder *png;
    /* For a bitmap: */
    int bits;
    int64_t palette_at, palette_size, colors_at, mask_at;
} IcoDecoder;

static bool recognise(Input *input) {
    enum { NEEDED = ICO_HEADER_SIZE + ICO_PLANES_AT + 2 };
    const uint8_t *bytes = NULL;
    return input_starts_with(input, ICO_SIGNATURE, 4) && input_peek(input, NEEDED, &bytes) == NEEDED &&
           load_number(bytes + ICO_COUNT_AT, 2, false) > 0 &&
           load_number(bytes + ICO_HEADER_SIZE + ICO_PLANES_AT, 2, false) <= 1;
}

static Status choose_entry(IcoDecoder *decoder, FileView file, Error *error) {
    Decoder *base = &decoder->canvas.base;
    bool in_turn = base->limits.like_magick;
    decoder->entry_count = number_in(file, ICO_COUNT_AT, 2, false);
    base->hides_images = decoder->entry_count > 1 && !in_turn;
    int64_t end = in_turn ? base->images_found : decoder->entry_count;
    for (int64_t i = base->images_found - 1, best = -1; i < end; i++) {
        int64_t at = ICO_HEADER_SIZE + i * ICO_ENTRY_SIZE;
        int64_t size = number_in(file, at + ICO_SIZE_AT, 4, false),
                offset = number_in(file, at + ICO_OFFSET_AT, 4, false);
        if (at + ICO_ENTRY_SIZE > file.size || offset + size > file.size)
            return input_truncated(base->input, "the icon", error);
        int64_t width = file.data[at] ? file.data[at] : ICO_MAX_SIDE,
                height = file.data[at + 1] ? file.data[at + 1] : ICO_MAX_SIDE;
        int64_t rank = width * height << 16 | number_in(file, at + ICO_BITS_AT, 2, false);
        if (rank > best) best = rank, decoder->entry = (FileView){file.data + offset, size};
    }
    return STATUS_OK;
}

static Status read_png_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    Decoder *png = ((IcoDecoder *)reader)->png;
    TRY(png->rows.read(&png->rows, rows, pixels, error));
    return png->warning[0] ? decoder_warn((Decoder *)reader, error, "%s", png->warning) : STATUS_OK;
}

static Status open_png(IcoDecoder *decoder, Error *error) {
    Decoder *base = &decoder->canvas.base;
    Bytes file = {0};
    bytes_append(&file, decoder->entry.data, (size_t)decoder->entry.size);
    decoder->png_input = input_from_bytes(file);
    TRY(bytes_status(&file, error));
    bool found = false;
    TRY(decoder_open_as(&png_reader, &decoder->png_input, base->limits, &decoder->png, error));
    TRY(decoder_next_image(decoder->png, &found, error));
    base->rows = (RowReader){.read = read_png_rows};
    TRY(decoder_set_compressed_shape(base, decoder->png->rows.shape, error));
    base->held_bytes = decoder->png->held_bytes;
    return metadata_copy(&base->metadata, &decoder->png->metadata, error);
}

static int64_t stride_of(const Shape *shape, int bits) {
    return ceil_div(shape->width * bits, 32) * 4;
}

/* Pixel `x` of a row of up to 8 bits a pixel. */
static int packed_value(const uint8_t *row, int64_t x, int bits) {
    return row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
}

static void read_color(const IcoDecoder *decoder, const uint8_t *row, int64_t x, uint8_t rgba[4]) {
    const uint8_t *bgr = row + x * decoder->bits / 8;
    if (decoder->bits <= 8) {
        int index = packed_value(row, x, decoder->bits);
        bgr = decoder->entry.data + decoder->palette_at + 4 * (index < decoder->palette_size ? index : 0);
    }
    for (int c = 0; c < 3; c++)
        rgba[2 - c] = decoder->bits == 16
                          ? (uint8_t)rescale_sample(load_number(bgr, 2, false) >> 5 * c & 31, 31, 255)
                          : bgr[c];
    rgba[3] = decoder->bits == 32 ? bgr[3] : 0;
}

/* Rows are stored from the bottom up. The mask counts only if no pixel has an alpha of its own. */
static Status draw_bitmap(Decoder *base, Error *error) {
    const IcoDecoder *decoder = (IcoDecoder *)base;
    const Shape *shape = &base->rows.shape;
    TRY(decoder_allocate_whole(base, error));
    bool has_own_alpha = false,
         has_mask = decoder->mask_at + stride_of(shape, 1) * shape->height <= decoder->entry.size;
    uint8_t *pixel = base->whole;
    for (int64_t y = shape->height - 1; y >= 0; y--) {
        for (int64_t x = 0; x < shape->width; x++, pixel += 4) {
            read_color(decoder, decoder->entry.data + decoder->colors_at + y * stride_of(shape, decoder->bits),
                       x, pixel);
            has_own_alpha |= pixel[3] != 0;
        }
    }
    pixel = base->whole;
    for (int64_t y = shape->height - 1; y >= 0 && !has_own_alpha; y--)
        for (int64_t x = 0; x < shape->width; x++, pixel += 4)
            pixel[3] =
                has_mask && packed_value(decoder->entry.data + decoder->mask_at + y * stride_of(shape, 1), x, 1)
                    ? 0
                    : 255;
    return STATUS_OK;
}

/* The header is a BMP's, except that its height counts the mask's rows too. */
static Status open_bitmap(IcoDecoder *decoder, Error *error) {
    enum {
        WIDTH_AT = 4,
        HEIGHT_AT = 8,
        BITS_AT = 14,
        COMPRESSION_AT = 16,
        PALETTE_SIZE_AT = 32,
        SHORTEST_HEADER = 40
    };
    Decoder *base = &decoder->canvas.base;
    FileView entry = decoder->entry;
    int bits = decoder->bits = (int)number_in(entry, BITS_AT, 2, false);
    decoder->palette_at = number_in(entry, 0, 4, false);
    if (decoder->palette_at < SHORTEST_HEADER || number_in(entry, COMPRESSION_AT, 4, false) != 0 ||
        (bits != 1 && bits != 2 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32))
        return FAIL(error, "damaged icon: its picture is neither a PNG file nor an uncompressed bitmap");
    Shape shape =
        picture_shape(number_in(entry, WIDTH_AT, 4, false), number_in(entry, HEIGHT_AT, 4, false) / 2, 4, 255);
    TRY(decoder_set_compressed_shape(base, shape, error)); /* entries may share their pixels */
    decoder->palette_size = number_in(entry, PALETTE_SIZE_AT, 4, false);
    if (decoder->palette_size == 0 && bits <= 8) decoder->palette_size = 1 << bits;
    decoder->colors_at = decoder->palette_at + 4 * decoder->palette_size;
    decoder->mask_at = decoder->colors_at + stride_of(&shape, bits) * shape.height;
    if (decoder->mask_at > entry.size) return FAIL(error, "damaged icon: its bitmap is truncated");
    decoder_read_whole(base, draw_bitmap);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    IcoDecoder *decoder = (IcoDecoder *)base;
    FileView file;
    TRY(canvas_view_file(&decoder->canvas, &file, error));
    TRY(choose_entry(decoder, file, error));
    bool is_png = decoder->entry.size >= PNG_SIGNATURE_SIZE &&
                  memcmp(decoder->entry.data, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) == 0;
    return is_png ? open_png(decoder, error) : open_bitmap(decoder, error);
}

static void close_entry(Decoder *base) {
    IcoDecoder *decoder = (IcoDecoder *)base;
    decoder_close(decoder->png);
    input_close(&decoder->png_input);
    decoder->png = NULL;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    close_entry(base);
    *found = base->limits.like_magick && base->images_found < ((IcoDecoder *)base)->entry_count;
    return STATUS_OK;
}

const ReadFormat ico_reader = {
    .name = "ico",
    .state_size = sizeof(IcoDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_entry,
};
