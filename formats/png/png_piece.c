#include "formats/png/png_piece.h"

#include <libdeflate.h>
#include <string.h>

#include "formats/io/bit_rows.h"
#include "formats/io/byte_order.h"
#include "formats/io/deflate.h"
#include "formats/io/huffman.h"
#include "formats/png/png_filter.h"

/* From this effort on, every filter is tried on all of the piece, not two on a sample of it. */
enum { EFFORT_FOR_ALL_FILTERS = 7 };

typedef struct {
    const uint8_t *bytes;
    int64_t rows, stride;
    int pixel; /* bytes, at least 1 */
} StoredRows;

/* One way to compress a piece, and what it makes of the sample. */
typedef struct {
    PngFilter filter;
    bool has_repeats; /* if not, Huffman codes alone do as well */
    size_t size;
} Trial;

/* The rows as PNG lays them out: big-endian, or several samples to a byte. */
static Status store_rows(Bytes *buffer, const PngLayout *layout, const uint8_t *pixels, StoredRows *stored,
                         Error *error) {
    const Shape *shape = &layout->shape;
    int bits = layout->bits;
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
    for (int64_t y = 0; y < stored->rows; y++)
        pack_row(pixels + y * shape->width, shape->width, bits, bytes + y * stored->stride);
    return STATUS_OK;
}

/* In place of a filter: each row takes the one that leaves its bytes nearest to zero. */
#define FILTER_BY_ROW FILTER_COUNT

static PngFilter choose_for_row(const StoredRows *stored, const uint8_t *row, uint8_t *scratch) {
    PngFilter best = FILTER_NONE;
    int64_t least = INT64_MAX;
    for (PngFilter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        png_filter_row(filter, row, row - stored->stride, stored->stride, stored->pixel, scratch);
        int64_t sum = 0;
        for (int64_t i = 0; i < stored->stride; i++)
            sum += scratch[i] < 128 ? scratch[i] : 256 - scratch[i];
        if (sum < least) least = sum, best = filter;
    }
    return best;
}

static Status filter_rows(const StoredRows *stored, PngFilter filter, Bytes *filtered, Error *error) {
    filtered->size = 0;
    uint8_t *out = bytes_extend(filtered, (size_t)(stored->rows * (stored->stride + 1)));
    if (!out) return FAIL_MEMORY(error);
    const uint8_t *row = stored->bytes;
    for (int64_t y = 0; y < stored->rows; y++, row += stored->stride, out += stored->stride) {
        /* The row above a piece's first belongs to another thread. */
        PngFilter used = filter > FILTER_SUB && y == 0 ? FILTER_SUB : filter;
        if (used == FILTER_BY_ROW) used = choose_for_row(stored, row, out);
        *out++ = (uint8_t)used;
        png_filter_row(used, row, y > 0 ? row - stored->stride : row, stored->stride, stored->pixel, out);
    }
    return STATUS_OK;
}

/* Returns slices from all over the filtered piece, or the piece itself if it is small. */
static const Bytes *take_sample(PngPiece *piece) {
    enum { SLICES = 5, SLICE_BYTES = 4 << 10 };
    const Bytes *all = &piece->filtered;
    if (all->size <= (size_t)2 * SLICES * SLICE_BYTES) return all;
    piece->sample.size = 0;
    for (size_t i = 0; i < SLICES; i++)
        bytes_append(&piece->sample, all->data + (all->size - SLICE_BYTES) / SLICES * (i + 1), SLICE_BYTES);
    return &piece->sample;
}

/* Leaves the piece filtered, and replaces `best` if this filter does better. */
static Status try_filter(PngPiece *piece, const StoredRows *stored, PngFilter filter, int64_t effort,
                         Trial *best, Error *error) {
    TRY(filter_rows(stored, filter, &piece->filtered, error));
    const Bytes *sample = effort >= EFFORT_FOR_ALL_FILTERS ? &piece->filtered : take_sample(piece);
    TRY(bytes_status(sample, error));
    piece->compressed.size = 0;
    /* On a whole piece, the quickest search ranks the filters about as a thorough one would. */
    int level = effort >= EFFORT_FOR_ALL_FILTERS ? DEFLATE_FAST : deflate_level(effort);
    TRY(deflate_raw(sample->data, sample->size, level, &piece->compressed, error));
    /* At a low effort, looking for repeats must save an eighth to be worth its time. */
    size_t without = huffman_block_size(sample->data, sample->size), with = piece->compressed.size;
    Trial trial = {filter, with + (effort <= DEFLATE_FAST ? without / 8 : 0) < without};
    trial.size = trial.has_repeats ? with : without;
    if (trial.size < best->size) *best = trial;
    return STATUS_OK;
}

/* Paeth suits photographs. Drawings and palettes, which have repeats, often do better unfiltered. */
static bool is_worth_trying(PngFilter filter, int64_t effort, const Trial *best) {
    if (filter == FILTER_PAETH) return false; /* it was the first */
    if (filter != FILTER_NONE) return effort >= EFFORT_FOR_ALL_FILTERS;
    return effort > DEFLATE_FAST || (effort == DEFLATE_FAST && best->has_repeats);
}

static Status compress_filtered(PngPiece *piece, const Trial *best, int64_t effort, Error *error) {
    const Bytes *raw = &piece->filtered;
    Bytes *out = &piece->compressed;
    out->size = 0;
    if (best->has_repeats || effort >= EFFORT_FOR_ALL_FILTERS) {
        /* In a drawing, long repeats make a thorough search quick. A smooth photograph also shrinks well, but
         * only when it is filtered, and searching it is very slow. */
        bool is_drawing = effort == DEFLATE_FAST &&
                          best->size * (best->filter == FILTER_NONE ? 4 : 24) < take_sample(piece)->size;
        TRY(deflate_raw(raw->data, raw->size, is_drawing ? DEFLATE_THOROUGH : deflate_level(effort), out,
                        error));
        if (best->has_repeats || out->size < best->size) return deflate_leave_open(out, error);
        out->size = 0;
    }
    return huffman_block(raw->data, raw->size, out, error);
}

Status png_piece_compress(PngPiece *piece, const PngLayout *layout, const uint8_t *pixels, int64_t rows,
                          Error *error) {
    StoredRows stored = {.rows = rows, .pixel = pixel_bytes(&layout->shape)};
    TRY(store_rows(&piece->stored, layout, pixels, &stored, error));
    Trial best = {.size = SIZE_MAX};
    PngFilter last = FILTER_PAETH;
    TRY(try_filter(piece, &stored, last, layout->effort, &best, error));
    for (PngFilter filter = FILTER_NONE; filter <= FILTER_BY_ROW; filter++) {
        if (!is_worth_trying(filter, layout->effort, &best)) continue;
        TRY(try_filter(piece, &stored, filter, layout->effort, &best, error));
        last = filter;
    }
    if (last != best.filter) TRY(filter_rows(&stored, best.filter, &piece->filtered, error));
    piece->raw_size = piece->filtered.size;
    piece->adler = libdeflate_adler32(1, piece->filtered.data, piece->raw_size);
    return compress_filtered(piece, &best, layout->effort, error);
}

void png_piece_free(PngPiece *piece) {
    bytes_free(&piece->compressed);
    bytes_free(&piece->stored);
    bytes_free(&piece->filtered);
    bytes_free(&piece->sample);
}
