/* The pixels are one zlib stream, made of pieces that threads compress apart, each in an IDAT of its own. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "formats/core/gather.h"
#include "formats/io/byte_order.h"
#include "formats/io/deflate.h"
#include "formats/png/png.h"
#include "formats/png/png_chunks.h"
#include "formats/png/png_piece.h"
#include "formats/png/png_reduce.h"
#include "ops/core/pool.h"

enum { EFFORT_TO_REDUCE = 8 };

typedef struct {
    int64_t colors, effort;
    PaletteMethod method;
    bool unscaled, interlace;
} PngParams;

static const PngParams defaults = {.effort = DEFLATE_FAST};

static const Option options[] = {
    PALETTE_OPTIONS(PngParams, "use a palette of at most N colours"),
    {"interlace", .offset = offsetof(PngParams, interlace), .help = "a file that sharpens as it loads"},
    EFFORT_OPTION(offsetof(PngParams, effort)),
    UNSCALED_OPTION(offsetof(PngParams, unscaled)),
    {0},
};

typedef struct {
    GatherEncoder gather; /* used only where the whole picture decides how it is stored */
    PngLayout layout;
    Palette palette; /* empty if there is none */
    uint32_t adler;  /* of the stream so far */
} PngEncoder;

/* In what encode() gives write(), this stands before each IDAT. */
typedef struct {
    uint32_t adler;
    size_t raw_size, chunk_size;
} PieceLabel;

static Status encode_rows(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error) {
    const PngLayout *layout = &((const PngEncoder *)writer)->layout;
    PngPiece piece = {0};
    Status status = STATUS_OK;
    for (int64_t y = 0; y < row_count(rows) && status == STATUS_OK; y += writer->row_multiple) {
        status = png_piece_compress(&piece, layout, pixels + y * row_bytes(&layout->shape),
                                    min64(writer->row_multiple, row_count(rows) - y), error);
        PieceLabel label = {piece.adler, piece.raw_size, piece.compressed.size + PNG_CHUNK_OVERHEAD};
        bytes_append(encoded, &label, sizeof label);
        png_append_chunk(encoded, "IDAT", piece.compressed.data, piece.compressed.size);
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
        TRY(output_write(encoder->gather.base.output, data + at + sizeof label, label.chunk_size, error));
    }
    return STATUS_OK;
}

static Status end_image(RowWriter *writer, Error *error) {
    PngEncoder *encoder = (PngEncoder *)writer;
    uint8_t ending[6] = {3, 0}; /* an empty final block, then the checksum */
    store_number(ending + 2, 4, true, encoder->adler);
    Bytes out = {0};
    png_append_chunk(&out, "IDAT", ending, sizeof ending);
    png_append_chunk(&out, "IEND", "", 0);
    return output_write_and_free(encoder->gather.base.output, &out, error);
}

/* A piece cannot refer to the one before it, so at a high effort there are fewer of them. */
static int64_t rows_in_piece(const PngLayout *layout) {
    return ceil_div((int64_t)DEFLATE_PIECE_BYTES * (layout->effort > DEFLATE_THOROUGH ? 4 : 1),
                    row_bytes(&layout->shape));
}

static Status write_header(PngEncoder *encoder, Error *error) {
    const Encoder *base = &encoder->gather.base;
    Bytes out = {0};
    png_append_header(&out, &encoder->layout, &encoder->palette, &base->metadata,
                      ((const PngParams *)base->params)->interlace);
    png_append_chunk(&out, "IDAT", "\x78\x01", 2); /* zlib's header */
    encoder->adler = 1;
    encoder->gather.base.rows.row_multiple = rows_in_piece(&encoder->layout);
    return output_write_and_free(base->output, &out, error);
}

/* Replaces the gathered pixels with indices, if --colors asks for a palette or one loses nothing. */
static Status choose_palette(PngEncoder *encoder, Error *error) {
    enum { WORTH_IT_FOR_GRAY = 16 };
    Encoder *base = &encoder->gather.base;
    const PngParams *params = base->params;
    const Shape *shape = &encoder->layout.shape;
    bool has_gray_profile = color_channels(shape) == 1 && base->metadata.icc.size > 0;
    if (!params->colors && (shape->maxval != 255 || params->unscaled || has_gray_profile)) return STATUS_OK;
    if (has_gray_profile) {
        encoder_warn(base, "the input's gray profile is dropped, because a PNG with a palette cannot hold one");
        bytes_free(&base->metadata.icc);
    }
    uint8_t *pixels = encoder->gather.pixels, *indices = malloc((size_t)(shape->width * shape->height));
    if (!indices) return FAIL_MEMORY(error);
    Status status = STATUS_OK;
    if (params->colors)
        status =
            quantize(shape, pixels, (int)params->colors, params->method, &encoder->palette, indices, error);
    else if (!find_exact_palette(shape, pixels, shape->channels == 1 ? WORTH_IT_FOR_GRAY : MAX_PALETTE_COLORS,
                                 &encoder->palette, indices))
        encoder->palette.count = 0;
    if (status == STATUS_OK && encoder->palette.count > 0) {
        encoder->gather.pixels = indices;
        encoder->layout.shape.channels = 1;
        encoder->layout.bits = png_index_bits(&encoder->palette);
    }
    free(encoder->gather.pixels == indices ? pixels : indices);
    return status;
}

/* One piece of a gathered picture, for one thread. */
typedef struct {
    const PngEncoder *encoder;
    const uint8_t *pixels; /* of the whole picture */
    RowRange rows;
    Bytes encoded;
    Status status;
    Error error;
} Task;

static void run_task(void *tasks, int index) {
    Task *task = (Task *)tasks + index;
    const GatherEncoder *gather = &task->encoder->gather;
    task->encoded.size = 0;
    task->status = encode_rows(&gather->base.rows, task->rows,
                               task->pixels + task->rows.first * row_bytes(&task->encoder->layout.shape),
                               &task->encoded, &task->error);
    if (task->status == STATUS_OK) task->status = bytes_status(&task->encoded, &task->error);
}

static Status write_pieces(PngEncoder *encoder, const uint8_t *pixels, Task *tasks, Error *error) {
    Encoder *base = &encoder->gather.base;
    int64_t height = encoder->layout.shape.height;
    for (int64_t y = 0; y < height;) {
        int count = 0;
        for (; count < base->threads && y < height; y = tasks[count++].rows.end) {
            tasks[count].encoder = encoder;
            tasks[count].pixels = pixels;
            tasks[count].rows = (RowRange){y, min64(y + base->rows.row_multiple, height)};
        }
        pool_run(count, run_task, tasks);
        for (const Task *task = tasks; task < tasks + count; task++) {
            if (task->status != STATUS_OK) return FAIL(error, "%s", task->error.cause);
            TRY(write_rows(&base->rows, task->rows, task->encoded.data, task->encoded.size, error));
        }
    }
    return STATUS_OK;
}

/* An interlaced picture is seven smaller ones, each a grid of its pixels. The layout becomes that of each. */
static Status write_passes(PngEncoder *encoder, Task *tasks, Error *error) {
    const Shape whole = encoder->layout.shape;
    Shape *part = &encoder->layout.shape;
    size_t pixel = (size_t)pixel_bytes(&whole);
    uint8_t *grid = malloc((size_t)(ceil_div(whole.height, 2) * row_bytes(&whole)));
    Status status = grid ? STATUS_OK : FAIL_MEMORY(error);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES && status == STATUS_OK; pass++) {
        part->width = PNG_PASS_COLS(whole.width, pass);
        part->height = PNG_PASS_ROWS(whole.height, pass);
        if (part->width == 0) continue;
        uint8_t *out = grid;
        for (int64_t y = 0; y < part->height; y++) {
            const uint8_t *row = encoder->gather.pixels + PNG_ROW_FROM_PASS_ROW(y, pass) * row_bytes(&whole);
            for (int64_t x = 0; x < part->width; x++, out += pixel)
                memcpy(out, row + PNG_COL_FROM_PASS_COL(x, pass) * (int64_t)pixel, pixel);
        }
        encoder->gather.base.rows.row_multiple = rows_in_piece(&encoder->layout);
        status = write_pieces(encoder, grid, tasks, error);
    }
    free(grid);
    return status;
}

static bool reduces(const PngParams *params) {
    return params->colors || params->effort >= EFFORT_TO_REDUCE;
}

static Status write_gathered(GatherEncoder *gather, Error *error) {
    PngEncoder *encoder = (PngEncoder *)gather;
    const PngParams *params = gather->base.params;
    if (reduces(params)) {
        /* A colour profile cannot go with gray pixels. */
        png_drop_idle_channels(&encoder->layout.shape, gather->pixels, gather->base.metadata.icc.size == 0);
        TRY(choose_palette(encoder, error));
    }
    TRY(write_header(encoder, error));
    Task *tasks = calloc((size_t)gather->base.threads, sizeof *tasks);
    if (!tasks) return FAIL_MEMORY(error);
    Status status = params->interlace ? write_passes(encoder, tasks, error)
                                      : write_pieces(encoder, gather->pixels, tasks, error);
    for (int i = 0; i < gather->base.threads; i++)
        bytes_free(&tasks[i].encoded);
    free(tasks);
    return status == STATUS_OK ? end_image(&gather->base.rows, error) : status;
}

/* Returns 1, 2, 4, 8 or 16; 0 if PNG cannot hold the maxval. */
static int bit_depth(const Shape *shape) {
    for (int bits = shape->channels == 1 ? 1 : 8; bits <= 16; bits *= 2)
        if (shape->maxval == (1U << bits) - 1) return bits;
    return 0;
}

static Status begin_image(Encoder *base, Error *error) {
    PngEncoder *encoder = (PngEncoder *)base;
    const PngParams *params = base->params;
    if (params->colors && params->unscaled)
        return FAIL(error, "--colors changes the samples, so it cannot go with --unscaled");
    Shape shape = params->unscaled ? fit_full_range(base->shape) : base->shape;
    encoder->layout = (PngLayout){shape, bit_depth(&shape), params->effort};
    if (reduces(params) || params->interlace) return gather_image(&encoder->gather, write_gathered, error);
    base->rows.encode = encode_rows;
    base->rows.write = write_rows;
    base->rows.end = end_image;
    return write_header(encoder, error);
}

static Shape fit(Shape picture) {
    return bit_depth(&picture) ? picture : fit_full_range(picture);
}

static FitShape choose_fit(const FormatOptions *given) {
    if (format_options_have(given, "colors")) return fit_eight_bits;
    return format_options_have(given, "unscaled") ? NULL : fit;
}

const WriteFormat png_writer = {
    .name = "png",
    .state_size = sizeof(PngEncoder),
    .holds_metadata = KEEP_BLOCKS | KEEP_DPI | KEEP_IPTC | KEEP_TEXT,
    .fit = fit,
    .choose_fit = choose_fit,
    .options = options,
    .params_size = sizeof defaults,
    .defaults = &defaults,
    .begin_image = begin_image,
    .close = gather_close,
};
