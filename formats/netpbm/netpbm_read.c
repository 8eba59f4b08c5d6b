#include "formats/core/raster.h"
#include "formats/io/byte_order.h"
#include "formats/netpbm/netpbm.h"
#include "formats/netpbm/netpbm_bounds.h"
#include "formats/netpbm/netpbm_library.h"
#include "formats/netpbm/netpbm_plain.h"

typedef struct {
    Decoder base;
    NetpbmKind kind;
    Raster raster;
    int blank_start;
    int64_t plain_rows_read;
} NetpbmDecoder;

static uint32_t largest_sample(const uint8_t *pixels, int64_t count, bool wide) {
    uint8_t narrow_max = 0;
    uint16_t wide_max = 0;
    const uint16_t *wide_pixels = (const uint16_t *)pixels;
    for (int64_t i = 0; !wide && i < count; i++)
        narrow_max = pixels[i] > narrow_max ? pixels[i] : narrow_max;
    for (int64_t i = 0; wide && i < count; i++)
        wide_max = wide_pixels[i] > wide_max ? wide_pixels[i] : wide_max;
    return wide ? wide_max : narrow_max;
}

static Status read_raw(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    const NetpbmDecoder *decoder = (NetpbmDecoder *)reader;
    const Shape *shape = &reader->shape;
    bool wide = shape->type == SAMPLE_U16;
    int64_t count = row_count(rows) * row_samples(shape);
    TRY(raster_read(&decoder->raster, &decoder->base, rows, pixels, error));
    if (wide && !HOST_IS_BIG_ENDIAN) swap_samples(pixels, count, 2);
    if (shape->maxval == (wide ? 65535 : 255) || largest_sample(pixels, count, wide) <= shape->maxval)
        return STATUS_OK;
    return FAIL(error, "a sample exceeds the maxval, %u%s", shape->maxval,
                wide ? "; Netpbm's 16-bit samples are big-endian, and these may be little-endian" : "");
}

static Status read_bits(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    const NetpbmDecoder *decoder = (NetpbmDecoder *)reader;
    int64_t width = reader->shape.width, stride = decoder->raster.stride;
    TRY(raster_read(&decoder->raster, &decoder->base, rows, pixels, error));
    /* In place, so from the end. A set bit is black. */
    for (int64_t y = row_count(rows) - 1; y >= 0; y--)
        for (int64_t x = width - 1; x >= 0; x--)
            pixels[y * width + x] = !(pixels[y * stride + (x >> 3)] & 0x80 >> (x & 7));
    return STATUS_OK;
}

static Status read_plain(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    NetpbmDecoder *decoder = (NetpbmDecoder *)reader;
    decoder->plain_rows_read = rows.end;
    return netpbm_read_plain(decoder->base.input, &reader->shape, decoder->kind == NETPBM_PLAIN_BITS, rows,
                             pixels, error);
}

static Status open_image(Decoder *base, Error *error) {
    static const char *const names[] = {"", "pbm", "pgm", "ppm", "pbm", "pgm", "ppm", "pam"};
    NetpbmDecoder *decoder = (NetpbmDecoder *)base;
    Input *input = base->input;
    const uint8_t *magic = NULL;
    input_peek(input, 2, &magic);
    decoder->kind = (NetpbmKind)(magic[1] - '0');
    base->format_name = names[decoder->kind];

    Shape shape;
    size_t header_size = 0;
    TRY(netpbm_parse_header(input, &shape, &header_size, error));
    TRY(decoder_set_shape(base, shape, error));
    if (decoder->kind < NETPBM_BITS) {
        input_skip(input, (int64_t)header_size);
        decoder->blank_start = 0;
        decoder->plain_rows_read = 0;
        base->rows.any_order = false;
        base->rows.read = read_plain;
        return input_require(input, row_samples(&shape) * shape.height, error);
    }
    int64_t stride = decoder->kind == NETPBM_BITS ? ceil_div(shape.width, 8) : row_bytes(&shape);
    TRY(netpbm_enter_raster(input, header_size, stride * shape.height, &decoder->blank_start, error));
    base->rows.read = decoder->kind == NETPBM_BITS ? read_bits : read_raw;
    return raster_open(&decoder->raster, base, stride, error);
}

static Status advance(Decoder *base, bool *found, Error *error) {
    NetpbmDecoder *decoder = (NetpbmDecoder *)base;
    if (decoder->kind < NETPBM_BITS) {
        TRY(read_plain(&base->rows, (RowRange){decoder->plain_rows_read, base->rows.shape.height}, NULL,
                       error));
        netpbm_skip_blanks(base->input);
    } else {
        TRY(raster_skip(&decoder->raster, base, error));
    }
    return netpbm_leave_raster(base->input, decoder->blank_start, found, error);
}

const ReadFormat netpbm_reader = {
    .name = "pnm",
    .state_size = sizeof(NetpbmDecoder),
    .recognise = netpbm_recognise,
    .advance = advance,
    .open_image = open_image,
};
