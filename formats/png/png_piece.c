#include "formats/png/png_piece.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/io/deflate.h"

typedef enum { FILTER_NONE = 0, FILTER_SUB = 1, FILTER_PAETH = 4 } Filter;

typedef struct {
    const uint8_t *bytes;
    int64_t rows, stride;
    int pixel; /* bytes, at least 1 */
} StoredRows;

int png_bit_depth(const Shape *shape) {
    for (int bits = shape->channels == 1 ? 1 : 8; bits <= 16; bits *= 2)
        if (shape->maxval == (1U << bits) - 1) return bits;
    return 0;
}

/* The rows as PNG lays them out: big-endian, or several samples to a byte. */
static Status store_rows(Bytes *buffer, const Shape *shape, const uint8_t *pixels, StoredRows *stored,
                         Error *error) {
    int bits = png_bit_depth(shape);
    stored->stride = ceil_div(row_samples(shape) * bits, 8);
    stored->bytes = pixels;
    if (bits == 8) return STATUS_OK;
    size_t size = (size_t)(stored->rows * stored->stride);
    buffer->size = 0;
    uint8_t *bytes = bytes_extend(buffer, size);
    if (!bytes) return FAIL_MEMORY(error);
    stored->bytes = bytes;
    if (bits == 16) {
        memcpy(bytes, pixels, size);
        if (!HOST_IS_BIG_ENDIAN) swap_samples(bytes, (int64_t)size / 2, 2);
        return STATUS_OK;
    }
    memset(bytes, 0, size);
    for (int64_t y = 0; y < stored->rows; y++)
        for (int64_t bit = 0; bit < shape->width * bits; bit += bits)
            bytes[y * stored->stride + (bit >> 3)] |= (uint8_t)(*pixels++ << (8 - bits - (bit & 7)));
    return STATUS_OK;
}

static inline int16_t magnitude(int16_t value) {
    return (int16_t)(value < 0 ? -value : value);
}

/* In 16 bits and without branches, so that it vectorises. */
static void filter_paeth(const uint8_t *row, const uint8_t *above, uint8_t *restrict out, int64_t size,
                         int pixel) {
    for (int i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (int64_t i = pixel; i < size; i++) {
        int16_t left = row[i - pixel], up = above[i], corner = above[i - pixel];
        int16_t from_left = magnitude((int16_t)(up - corner)), from_up = magnitude((int16_t)(left - corner));
        int16_t from_corner = magnitude((int16_t)(left + up - 2 * corner));
        int16_t nearest = from_up <= from_corner ? up : corner,
                least = from_up <= from_corner ? from_up : from_corner;
        out[i] = (uint8_t)(row[i] - (from_left <= least ? left : nearest));
    }
}

static Status filter_rows(const StoredRows *stored, Filter filter, Bytes *filtered, Error *error) {
    filtered->size = 0;
    uint8_t *out = bytes_extend(filtered, (size_t)(stored->rows * (stored->stride + 1)));
    if (!out) return FAIL_MEMORY(error);
    const uint8_t *row = stored->bytes;
    for (int64_t y = 0; y < stored->rows; y++, row += stored->stride, out += stored->stride) {
        /* The row above a piece's first belongs to another thread. */
        Filter used = filter == FILTER_PAETH && y == 0 ? FILTER_SUB : filter;
        *out++ = (uint8_t)used;
        if (used == FILTER_PAETH)
            filter_paeth(row, row - stored->stride, out, stored->stride, stored->pixel);
        else
            memcpy(out, row, (size_t)stored->stride);
        for (int64_t i = stored->pixel; used == FILTER_SUB && i < stored->stride; i++)
            out[i] = (uint8_t)(row[i] - row[i - stored->pixel]);
    }
    return STATUS_OK;
}

/* Keeps the result if it is the first or the smallest. */
static Status attempt(PngPiece *piece, const StoredRows *stored, Filter filter, int level, Error *error) {
    TRY(filter_rows(stored, filter, &piece->filtered, error));
    piece->other.size = 0;
    TRY(deflate_raw(piece->filtered.data, piece->filtered.size, level, &piece->other, error));
    if (piece->compressed.size > 0 && piece->compressed.size <= piece->other.size) return STATUS_OK;
    Bytes beaten = piece->compressed;
    piece->compressed = piece->other;
    piece->other = beaten;
    piece->raw_size = piece->filtered.size;
    piece->adler = libdeflate_adler32(1, piece->filtered.data, piece->raw_size);
    return STATUS_OK;
}

Status png_piece_compress(PngPiece *piece, const Shape *shape, const uint8_t *pixels, int64_t rows,
                          Error *error) {
    StoredRows stored = {.rows = rows, .pixel = pixel_bytes(shape)};
    TRY(store_rows(&piece->stored, shape, pixels, &stored, error));
    piece->compressed.size = 0;
    TRY(attempt(piece, &stored, FILTER_PAETH, DEFLATE_FAST, error));
    /* Photographs gain little from more effort. Drawings, which shrink far more, gain much at little cost. */
    if (piece->compressed.size < piece->raw_size / 6) {
        TRY(attempt(piece, &stored, FILTER_PAETH, DEFLATE_THOROUGH, error));
        TRY(attempt(piece, &stored, FILTER_NONE, DEFLATE_THOROUGH, error));
    }
    return deflate_leave_open(&piece->compressed, error);
}

void png_piece_free(PngPiece *piece) {
    bytes_free(&piece->compressed);
    bytes_free(&piece->stored);
    bytes_free(&piece->filtered);
    bytes_free(&piece->other);
}
