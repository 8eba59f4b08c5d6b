#include "formats/core/raster.h"
#include "formats/io/bit_rows.h"
#include "formats/io/byte_order.h"
#include "formats/netpbm/netpbm.h"
#include "formats/netpbm/netpbm_library.h"

static const Option options[] = {{"plain", .help = "write ASCII"}, {0}};

static bool is_plain(const Encoder *encoder) {
    return *(const bool *)encoder->params;
}

static NetpbmKind choose_kind(const Encoder *encoder) {
    const Shape *shape = &encoder->shape;
    if (encoder->format == &pam_writer || has_extra_channel(shape)) return NETPBM_PAM;
    bool bits = shape->maxval == 1 && encoder->format != &pgm_writer;
    NetpbmKind raw = shape->channels == 3 ? NETPBM_COLOR : bits ? NETPBM_BITS : NETPBM_GRAY;
    return is_plain(encoder) ? raw - NETPBM_RAW_MINUS_PLAIN : raw;
}

static Status encode_plain(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                           Error *error) {
    const Encoder *encoder = (const Encoder *)writer;
    return netpbm_format_plain_rows(choose_kind(encoder), &encoder->shape, pixels, row_count(rows), encoded,
                                    error);
}

static Status encode_bits(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error) {
    int64_t width = ((const Encoder *)writer)->shape.width, stride = ceil_div(width, 8);
    uint8_t *bits = bytes_extend(encoded, (size_t)(row_count(rows) * stride));
    if (!bits) return FAIL_MEMORY(error);
    for (int64_t y = 0; y < row_count(rows); y++)
        pack_inverted_row(pixels + y * width, width, bits + y * stride);
    return STATUS_OK;
}

static Status encode_swapped(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                             Error *error) {
    bytes_append(encoded, pixels, (size_t)rows_bytes(&((const Encoder *)writer)->shape, rows));
    swap_samples(encoded->data, (int64_t)encoded->size / 2, 2);
    return STATUS_OK;
}

static Status begin_image(Encoder *encoder, Error *error) {
    const Shape *shape = &encoder->shape;
    NetpbmKind kind = choose_kind(encoder);
    if (kind == NETPBM_PAM && is_plain(encoder))
        return FAIL(error,
                    "an image with alpha has no plain form; drop --plain, or flatten it with --format ppm");
    Bytes header = {0};
    if (netpbm_format_header(kind, shape, &header, error) != STATUS_OK) {
        bytes_free(&header);
        return STATUS_FAILED;
    }
    TRY(output_write_and_free(encoder->output, &header, error));
    if (kind < NETPBM_BITS) {
        encoder->rows.encode = encode_plain;
        return STATUS_OK;
    }
    if (kind == NETPBM_BITS) encoder->rows.encode = encode_bits;
    if (shape->type == SAMPLE_U16 && !HOST_IS_BIG_ENDIAN) encoder->rows.encode = encode_swapped;
    raster_begin((RasterEncoder *)encoder, kind == NETPBM_BITS ? ceil_div(shape->width, 8) : row_bytes(shape));
    return STATUS_OK;
}

static Shape fit_pgm(Shape picture) {
    picture.channels = 1;
    return picture;
}

static Shape fit_ppm(Shape picture) {
    picture.channels = 3;
    return picture;
}

#define NETPBM_WRITER                                                                                          \
    .state_size = sizeof(RasterEncoder), .params_size = sizeof(bool), .holds_many = true,                      \
    .holds_data_channel = true, .begin_image = begin_image

const WriteFormat pnm_writer = {.name = "pnm", .options = options, NETPBM_WRITER};
const WriteFormat pbm_writer = {.name = "pbm", .options = options, .fit = fit_black_and_white, NETPBM_WRITER};
const WriteFormat pgm_writer = {.name = "pgm", .options = options, .fit = fit_pgm, NETPBM_WRITER};
const WriteFormat ppm_writer = {.name = "ppm", .options = options, .fit = fit_ppm, NETPBM_WRITER};
const WriteFormat pam_writer = {.name = "pam", NETPBM_WRITER};
