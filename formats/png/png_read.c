#include <string.h>

#include "formats/png/png.h"
#include "formats/png/png_filter.h"
#include "formats/png/png_header.h"
#include "formats/png/png_stream.h"
#include "ops/core/buffer.h"
#include "ops/core/pool.h"

enum { BATCH_BYTES = 256 << 10 };

/* A line is a stored row behind the byte that names its filter. */
typedef struct {
    Buffer buffer; /* the line before the batch, and then its own */
    int64_t count;
} Batch;

/* Neither inflating nor unfiltering can be shared among threads, but one batch is inflated while the batch
 * before it is unfiltered. */
typedef struct {
    Batch ready, ahead;
    int64_t size;  /* of a line */
    int64_t left;  /* lines that are not yet inflated */
    int64_t given; /* lines of `ready` that have been handed out */
    bool has_unknown_filter;
    Status status; /* of inflating */
    Error error;
} Lines;

typedef struct {
    Decoder base;
    PngHeader header;
    Lines lines;
    Buffer row; /* of one pass of an interlaced image */
    PngStream stream;
} PngDecoder;

/* The rest of the signature is libpng's to check: it names the damage that a text-mode transfer does. */
static bool recognise(Input *input) {
    return input_starts_with(input, PNG_SIGNATURE, 4);
}

static int64_t batch_lines(const Lines *lines) {
    return min64(ceil_div(BATCH_BYTES, lines->size), lines->left);
}

static void inflate_ahead(PngDecoder *decoder) {
    Lines *lines = &decoder->lines;
    int64_t count = lines->ahead.count = batch_lines(lines);
    lines->left -= count;
    if (count > 0)
        lines->status = png_stream_read(&decoder->stream, lines->ahead.buffer.data + lines->size,
                                        count * lines->size, &lines->error);
}

static void unfilter_ready(PngDecoder *decoder) {
    Lines *lines = &decoder->lines;
    int pixel = (decoder->header.samples * decoder->header.bits + 7) / 8;
    for (int64_t i = 1; i <= lines->ready.count; i++) {
        uint8_t *line = lines->ready.buffer.data + i * lines->size;
        lines->has_unknown_filter |= line[0] >= FILTER_COUNT;
        png_unfilter_row(line[0], line + 1, line + 1 - lines->size, lines->size - 1, pixel);
    }
}

static void inflate_or_unfilter(void *decoder, int index) {
    (index == 0 ? inflate_ahead : unfilter_ready)(decoder);
}

static Status lines_status(const Lines *lines, Error *error) {
    if (lines->has_unknown_filter) return FAIL(error, "damaged PNG: a row has an unknown filter");
    return lines->status == STATUS_OK ? STATUS_OK : FAIL(error, "%s", lines->error.cause);
}

static Status begin_lines(PngDecoder *decoder, int64_t width, int64_t height, Error *error) {
    Lines *lines = &decoder->lines;
    lines->size = 1 + ceil_div(width * decoder->header.samples * decoder->header.bits, 8);
    lines->left = height;
    lines->given = lines->ready.count = 0;
    TRY(buffer_reserve(&lines->ready.buffer, (1 + batch_lines(lines)) * lines->size, error));
    TRY(buffer_reserve(&lines->ahead.buffer, (1 + batch_lines(lines)) * lines->size, error));
    memset(lines->ready.buffer.data, 0, (size_t)lines->size);
    inflate_ahead(decoder);
    return lines_status(lines, error);
}

static Status next_batch(PngDecoder *decoder, Error *error) {
    Lines *lines = &decoder->lines;
    Batch spent = lines->ready;
    lines->ready = lines->ahead;
    lines->ahead = spent;
    lines->given = 0;
    memcpy(lines->ready.buffer.data, spent.buffer.data + spent.count * lines->size, (size_t)lines->size);
    if (decoder->base.limits.threads > 1 && lines->left > 0) {
        pool_run(2, inflate_or_unfilter, decoder);
    } else {
        unfilter_ready(decoder);
        inflate_ahead(decoder);
    }
    return lines_status(lines, error);
}

static Status read_line(PngDecoder *decoder, int64_t width, uint8_t *out, Error *error) {
    Lines *lines = &decoder->lines;
    if (lines->given == lines->ready.count) TRY(next_batch(decoder, error));
    png_header_expand(&decoder->header, lines->ready.buffer.data + ++lines->given * lines->size + 1, width,
                      out);
    return STATUS_OK;
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    PngDecoder *decoder = (PngDecoder *)reader;
    const Shape *shape = &reader->shape;
    if (rows.first == 0) TRY(begin_lines(decoder, shape->width, shape->height, error));
    for (int64_t i = 0; i < row_count(rows); i++)
        TRY(read_line(decoder, shape->width, pixels + i * row_bytes(shape), error));
    return rows.end == shape->height ? png_stream_finish(&decoder->stream, error) : STATUS_OK;
}

/* An interlaced image is seven smaller ones, each a grid of its pixels. */
static Status decode_interlaced(Decoder *base, Error *error) {
    static const struct Grid {
        int x, y, across, down;
    } grids[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    PngDecoder *decoder = (PngDecoder *)base;
    const Shape *shape = &base->rows.shape;
    int64_t pixel = pixel_bytes(shape);
    TRY(decoder_allocate_whole(base, error));
    TRY(buffer_reserve(&decoder->row, row_bytes(shape), error));
    for (const struct Grid *grid = grids; grid < grids + COUNT_OF(grids); grid++) {
        if (grid->x >= shape->width || grid->y >= shape->height) continue;
        int64_t width = ceil_div(shape->width - grid->x, grid->across);
        TRY(begin_lines(decoder, width, ceil_div(shape->height - grid->y, grid->down), error));
        for (int64_t y = grid->y; y < shape->height; y += grid->down) {
            uint8_t *first = base->whole + y * row_bytes(shape) + grid->x * pixel;
            TRY(read_line(decoder, width, grid->across == 1 ? first : decoder->row.data, error));
            for (int64_t x = 0; grid->across > 1 && x < width; x++)
                memcpy(first + x * grid->across * pixel, decoder->row.data + x * pixel, (size_t)pixel);
        }
    }
    return png_stream_finish(&decoder->stream, error);
}

static Status open_image(Decoder *base, Error *error) {
    PngDecoder *decoder = (PngDecoder *)base;
    decoder->lines.ready.buffer.memory = decoder->lines.ahead.buffer.memory = decoder->row.memory =
        &host_memory;
    TRY(png_header_read(base, &decoder->header, error));
    TRY(decoder_set_compressed_shape(base, decoder->header.shape, error));
    TRY(png_stream_open(&decoder->stream, base, decoder->header.first_chunk_size, error));
    base->rows.read = read_rows;
    base->stored = (StoredForm){.is_bitmap = decoder->header.bits == 1 && decoder->header.shape.channels == 1,
                                .is_interlaced = decoder->header.is_interlaced,
                                .counts_per_cm = true};
    if (decoder->header.is_interlaced) decoder_read_whole(base, decode_interlaced);
    return STATUS_OK;
}

/* ffmpeg's image2pipe sends one PNG after another. */
static Status advance(Decoder *base, bool *found, Error *error) {
    PngStream *stream = &((PngDecoder *)base)->stream;
    png_stream_skip(stream);
    *found = stream->has_ended && recognise(base->input);
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    PngDecoder *decoder = (PngDecoder *)base;
    buffer_free(&decoder->lines.ready.buffer);
    buffer_free(&decoder->lines.ahead.buffer);
    buffer_free(&decoder->row);
}

const ReadFormat png_reader = {
    .name = "png",
    .state_size = sizeof(PngDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
