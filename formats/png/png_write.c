/* The pixels are one zlib stream, made of pieces that threads compress apart, each in an IDAT of its own. */
#include <libdeflate.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "formats/io/byte_order.h"
#include "formats/io/deflate.h"
#include "formats/png/png.h"
#include "formats/png/png_piece.h"

typedef struct {
    Encoder base;
    uint32_t adler; /* of the stream so far */
} PngEncoder;

/* In what encode() gives write(), this stands before each IDAT. */
typedef struct {
    uint32_t adler;
    size_t raw_size, chunk_size;
} PieceLabel;

enum { CHUNK_OVERHEAD = 12 };

static void append_number(Bytes *out, uint32_t value) {
    uint8_t bytes[4];
    store_number(bytes, 4, true, value);
    bytes_append(out, bytes, 4);
}

static void append_chunk(Bytes *out, const char *type, const void *data, size_t size) {
    append_number(out, (uint32_t)size);
    bytes_append(out, type, 4);
    bytes_append(out, data, size);
    append_number(out, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
}

static Status encode_rows(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error) {
    const Shape *shape = &((const Encoder *)writer)->shape;
    PngPiece piece = {0};
    Status status = STATUS_OK;
    for (int64_t y = 0; y < row_count(rows) && status == STATUS_OK; y += writer->row_multiple) {
        status = png_piece_compress(&piece, shape, pixels + y * row_bytes(shape),
                                    min64(writer->row_multiple, row_count(rows) - y), error);
        PieceLabel label = {piece.adler, piece.raw_size, piece.compressed.size + CHUNK_OVERHEAD};
        bytes_append(encoded, &label, sizeof label);
        append_chunk(encoded, "IDAT", piece.compressed.data, piece.compressed.size);
    }
    png_piece_free(&piece);
    return status;
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    PngEncoder *encoder = (PngEncoder *)writer;
    PieceLabel label;
    for (size_t at = 0; at < size; at += sizeof label + label.chunk_size) {
        memcpy(&label, data + at, sizeof label);
        encoder->adler = (uint32_t)adler32_combine(encoder->adler, label.adler, (z_off_t)label.raw_size);
        TRY(output_write(encoder->base.output, data + at + sizeof label, label.chunk_size, error));
    }
    return STATUS_OK;
}

static Status end_image(RowWriter *writer, Error *error) {
    PngEncoder *encoder = (PngEncoder *)writer;
    uint8_t ending[6] = {3, 0}; /* an empty final block, then the checksum */
    store_number(ending + 2, 4, true, encoder->adler);
    Bytes out = {0};
    append_chunk(&out, "IDAT", ending, sizeof ending);
    append_chunk(&out, "IEND", "", 0);
    return output_write_and_free(encoder->base.output, &out, error);
}

static void append_metadata(Bytes *out, const Metadata *metadata) {
    if (metadata->icc.size > 0) {
        static const char name_and_method[] = "ICC profile\0";
        Bytes profile = {0};
        Error ignored;
        bytes_append(&profile, name_and_method, sizeof name_and_method);
        out->out_of_memory |= deflate_zlib(metadata->icc.data, metadata->icc.size, DEFLATE_THOROUGH, &profile,
                                           &ignored) != STATUS_OK;
        append_chunk(out, "iCCP", profile.data, profile.size);
        bytes_free(&profile);
    }
    if (metadata->x_dpi > 0) {
        uint8_t per_metre[9] = {[8] = 1};
        store_number(per_metre, 4, true, (uint32_t)lround(metadata->x_dpi / METRES_PER_INCH));
        store_number(per_metre + 4, 4, true, (uint32_t)lround(metadata->y_dpi / METRES_PER_INCH));
        append_chunk(out, "pHYs", per_metre, sizeof per_metre);
    }
}

static Status begin_image(Encoder *base, Error *error) {
    static const uint8_t color_types[] = {0, 4, 2, 6};
    const Shape *shape = &base->shape;
    ((PngEncoder *)base)->adler = 1;
    base->rows.row_multiple = ceil_div(DEFLATE_PIECE_BYTES, row_bytes(shape));
    base->rows.encode = encode_rows;
    base->rows.write = write_rows;
    base->rows.end = end_image;

    uint8_t header[13] = {[8] = (uint8_t)png_bit_depth(shape), [9] = color_types[shape->channels - 1]};
    store_number(header, 4, true, (uint32_t)shape->width);
    store_number(header + 4, 4, true, (uint32_t)shape->height);
    Bytes out = {0};
    bytes_append(&out, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    append_chunk(&out, "IHDR", header, sizeof header);
    append_metadata(&out, &base->metadata);
    append_chunk(&out, "IDAT", "\x78\x01", 2); /* zlib's header */
    return output_write_and_free(base->output, &out, error);
}

static Shape fit(Shape picture) {
    return png_bit_depth(&picture) ? picture : fit_full_range(picture);
}

const WriteFormat png_writer = {
    .name = "png", .state_size = sizeof(PngEncoder), .fit = fit, .begin_image = begin_image};
