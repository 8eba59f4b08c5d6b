#include "formats/tiff/tiff_strips.h"

#include <string.h>

#include "formats/core/int16.h"
#include "formats/io/bit_rows.h"
#include "formats/io/deflate.h"
#include "ops/core/simd.h"

int tiff_stored_bits(const Encoder *encoder) {
    bool is_bitmap = ((const TiffParams *)encoder->params)->one_bit && is_black_and_white(&encoder->shape);
    return is_bitmap || is_fax(compression_of(encoder)) ? 1 : 8 * stored_sample_bytes(&encoder->shape);
}

static int64_t stored_stride(const Encoder *encoder) {
    return ceil_div(row_samples(&encoder->shape) * tiff_stored_bits(encoder), 8);
}

int64_t tiff_rows_in_strip(const Encoder *encoder) {
    int64_t rows = ceil_div(DEFLATE_PIECE_BYTES, stored_stride(encoder));
    /* A strip holds whole blocks of JPEG, and is no taller than a JPEG may be. */
    return compression_of(encoder) == AS_JPEG ? round_up(min64(rows, 1 << 15), 16) : rows;
}

/* Many readers have a predictor only for samples of 8 and 16 bits. */
bool tiff_uses_predictor(const Encoder *encoder) {
    Compression compression = compression_of(encoder);
    return is_picture(&encoder->shape) && tiff_stored_bits(encoder) > 1 &&
           (compression == AS_LZW || compression == AS_DEFLATE || compression == AS_ZSTD ||
            compression == AS_LZMA);
}

/* TIFF's horizontal predictor. */
static inline void store_differences(const Shape *shape, const uint8_t *pixels, int64_t rows,
                                     uint8_t *restrict out, bool wide) {
    int64_t count = row_samples(shape), step = shape->channels;
    for (int64_t y = 0; y < rows; y++, pixels += row_bytes(shape), out += row_bytes(shape)) {
        memcpy(out, pixels, (size_t)pixel_bytes(shape));
        for (int64_t i = step; i < count; i++)
            put_sample(out, i, wide, get_sample(pixels, i, wide) - get_sample(pixels, i - step, wide));
    }
}

/* As in a fax, 1 is black. */
static void store_bits(int64_t width, const uint8_t *pixels, int64_t rows, uint8_t *out) {
    for (int64_t y = 0; y < rows; y++)
        pack_inverted_row(pixels + y * width, width, out + y * ceil_div(width, 8));
}

/* Lays out rows as the compressor takes them. libtiff applies the predictor for its own compressors. */
static Status store_strip(const Encoder *encoder, const uint8_t *pixels, int64_t rows, Bytes *strip,
                          Error *error) {
    const Shape *shape = &encoder->shape;
    strip->size = 0;
    if (!bytes_extend(strip, (size_t)(rows * stored_stride(encoder)))) return FAIL_MEMORY(error);
    if (holds_int16(shape)) return narrow_to_int16(pixels, rows * row_samples(shape), strip->data, error);
    if (tiff_stored_bits(encoder) == 1)
        store_bits(shape->width, pixels, rows, strip->data);
    else if (compression_of(encoder) == AS_DEFLATE && tiff_uses_predictor(encoder))
        WITH_CONSTANT(shape->type == SAMPLE_U16, store_differences, shape, pixels, rows, strip->data);
    else
        memcpy(strip->data, pixels, strip->size);
    return STATUS_OK;
}

static Status append_strip(const Encoder *encoder, const Bytes *strip, Bytes *encoded, Error *error) {
    const TiffParams *params = encoder->params;
    size_t start = encoded->size, size = 0;
    bytes_append(encoded, &size, sizeof size);
    if (params->compression == AS_DEFLATE)
        TRY(deflate_zlib(strip->data, strip->size, deflate_level(params->effort), encoded, error));
    else
        bytes_append(encoded, strip->data, strip->size);
    TRY(bytes_status(encoded, error));
    size = encoded->size - start - sizeof size;
    memcpy(encoded->data + start, &size, sizeof size);
    return STATUS_OK;
}

Status tiff_encode_strips(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error) {
    const Encoder *encoder = (const Encoder *)writer;
    Bytes strip = {0};
    Status status = STATUS_OK;
    for (int64_t y = 0; y < row_count(rows) && status == STATUS_OK; y += writer->row_multiple) {
        status = store_strip(encoder, pixels + y * row_bytes(&encoder->shape),
                             min64(writer->row_multiple, row_count(rows) - y), &strip, error);
        if (status == STATUS_OK) status = append_strip(encoder, &strip, encoded, error);
    }
    bytes_free(&strip);
    return status;
}
