/* A square is a column and then a row. Either takes a bounded number of vector passes at any radius. */
#include "ops/filter/morphology.h"

#include <string.h>

#include "ops/core/color.h"
#include "ops/filter/chain.h"
#include "ops/filter/extremes.h"

/* Up to this many rows, reading them all beats van Herk's three passes. */
enum { DIRECT_ROWS = 7 };
/* Along a row, van Herk's method takes over once its steps are this many pixels, and so whole vectors. */
enum { LONG_SPAN = 256 };

/* Rows of `size` bytes with no gaps between them. Those before and after repeat the first and the last. */
typedef struct {
    const uint8_t *first;
    int64_t size, count;
} Rows;

static const uint8_t *row_at(Rows rows, int64_t y) {
    return rows.first + clamp64(y, 0, rows.count - 1) * rows.size;
}

static void pick_two(const Extremes *kind, uint8_t *out, const uint8_t *a, const uint8_t *b, int64_t size) {
    kind->pick(kind, out, (const uint8_t *[]){a, b}, 2, size);
}

/* The extreme of `length` rows from `top`. */
static void fold_rows(const Extremes *kind, Rows rows, int64_t top, int64_t length, uint8_t *out) {
    int64_t y = clamp64(top, 0, rows.count - 1), end = clamp64(top + length, 1, rows.count);
    const uint8_t *runs[MAX_RUNS];
    for (int count = 0; y < end; count = 1) {
        while (count < MAX_RUNS && y < end)
            runs[count++] = row_at(rows, y++);
        kind->pick(kind, out, runs, count, rows.size);
        runs[0] = out;
    }
}

/* Window i covers `length` rows from top + i. */
typedef struct {
    Rows rows;
    int64_t top, length, count;
    uint8_t *suffixes, *prefix; /* room for `count` rows, and for one */
} Windows;

/* Van Herk, Gil and Werman: a group of `length` windows all hold the last row of the first. So each is a suffix
 * that ends at that row and a prefix that starts there. Call this for each i in turn. */
static void next_window(const Extremes *kind, const Windows *windows, int64_t i, uint8_t *out) {
    Rows rows = windows->rows;
    int64_t top = windows->top + i, length = windows->length, size = rows.size;
    uint8_t *suffix = windows->suffixes + i * size;
    const uint8_t *entering = row_at(rows, top + length - 1);
    if (i % length == 0) {
        int64_t last = min64(length, windows->count - i) - 1;
        fold_rows(kind, rows, top + last, length - last, suffix + last * size);
        for (int64_t y = last - 1; y >= 0; y--)
            pick_two(kind, suffix + y * size, suffix + (y + 1) * size, row_at(rows, top + y), size);
    }
    pick_two(kind, windows->prefix, i % length == 0 ? entering : windows->prefix, entering, size);
    pick_two(kind, out, suffix, windows->prefix, size);
}

/* A row whose pixel x is the extreme of `span` pixels from x of the padded row. */
typedef struct {
    uint8_t *now, *spare;
    int64_t pixel, pixels, span;
} Spans;

static void advance(Spans *spans, int64_t span) {
    *spans = (Spans){spans->spare, spans->now, spans->pixel, spans->pixels - (span - spans->span), span};
}

/* Joins up to MAX_RUNS spans, the last of which may overlap the others, into one of `length`. */
static void join_spans(const Extremes *kind, const Spans *spans, int64_t length, uint8_t *out) {
    const uint8_t *runs[MAX_RUNS];
    int count = 0;
    for (int64_t x = 0; x < length; x += spans->span)
        runs[count++] = spans->now + min64(x, length - spans->span) * spans->pixel;
    kind->pick(kind, out, runs, count, (spans->pixels - (length - spans->span)) * spans->pixel);
}

/* Cut into pieces of one span, the row is an image whose columns hold the spans that lie end to end. */
static void chain_spans(const Extremes *kind, Spans *spans, int64_t links, uint8_t *prefix) {
    Rows pieces = {spans->now, spans->span * spans->pixel, ceil_div(spans->pixels, spans->span)};
    Windows windows = {pieces, 0, links, pieces.count - links + 1, spans->spare, prefix};
    for (int64_t i = 0; i < windows.count; i++)
        next_window(kind, &windows, i, spans->spare + i * pieces.size);
    advance(spans, links * spans->span);
}

/* The row stands in spans.now with room for `radius` pixels on either side. */
static void slide_across(const Extremes *kind, Spans spans, int64_t radius, uint8_t *out, uint8_t *prefix) {
    int64_t length = 2 * radius + 1;
    Pixel edge;
    uint8_t *right = spans.now + (spans.pixels - radius) * spans.pixel;
    memcpy(&edge, spans.now + radius * spans.pixel, (size_t)spans.pixel);
    fill_pixels(spans.now, radius, &edge, (int)spans.pixel);
    memcpy(&edge, right - spans.pixel, (size_t)spans.pixel);
    fill_pixels(right, radius, &edge, (int)spans.pixel);

    while (MAX_RUNS * spans.span < length && spans.span < LONG_SPAN) {
        join_spans(kind, &spans, MAX_RUNS * spans.span, spans.spare);
        advance(&spans, MAX_RUNS * spans.span);
    }
    if (MAX_RUNS * spans.span < length) chain_spans(kind, &spans, length / spans.span, prefix);
    join_spans(kind, &spans, length, out);
}

static Status filter_rows(const Band *band, Isa isa, Error *error) {
    const Shape *shape = &band->stage->in;
    const MorphologyParams *params = band->stage->params;
    Extremes kind = extremes_for(isa, shape->type == SAMPLE_U16, params->greatest);
    Rows rows = {band->in, row_bytes(shape), row_count(band->in_rows)};
    int64_t across = useful_radius(params->radius, shape->width), pixel = pixel_bytes(shape);
    int64_t down = useful_radius(params->radius, shape->height), length = 2 * down + 1;

    int64_t padded = shape->width + 2 * across, room = round_up((padded + LONG_SPAN) * pixel, BUFFER_MARGIN);
    TRY(buffer_reserve(band->scratch, 3 * room + LONG_SPAN * pixel, error));
    Spans spans = {band->scratch->data, band->scratch->data + room, pixel, padded, 1};
    uint8_t *middle = spans.now + across * pixel, *piece_prefix = spans.spare + 2 * room;
    /* A suffix waits in the row of the output that it is for. */
    Windows windows = {rows,      band->out_rows.first - down - band->in_rows.first,
                       length,    row_count(band->out_rows),
                       band->out, spans.spare + room};

    for (int64_t i = 0; i < windows.count; i++) {
        if (length <= DIRECT_ROWS)
            fold_rows(&kind, rows, windows.top + i, length, middle);
        else
            next_window(&kind, &windows, i, middle);
        slide_across(&kind, spans, across, band->out + i * rows.size, piece_prefix);
    }
    return STATUS_OK;
}

static Status morphology_plain(const Band *band, Error *error) {
    return filter_rows(band, ISA_PLAIN, error);
}

#if HAVE_X86_SIMD
static Status morphology_avx2(const Band *band, Error *error) {
    return filter_rows(band, ISA_AVX2, error);
}

static Status morphology_avx512(const Band *band, Error *error) {
    return filter_rows(band, ISA_AVX512, error);
}
#endif

static RowRange needs(const Stage *stage, RowRange out) {
    int64_t radius = ((const MorphologyParams *)stage->params)->radius;
    return rows_around(&stage->in, out, radius);
}

static double cpu_cost(const Stage *stage) {
    return .3 * sample_bytes(stage->in.type);
}

const Op morphology_op = {
    .name = "morphology",
    .kind = OP_ROWS,
    .params_size = sizeof(MorphologyParams),
    .needs = needs,
    .cpu = SIMD_TABLE(morphology),
    .cpu_cost = cpu_cost,
};

static const Option options[] = {
    {.value = "R",
     .parse = parse_integer,
     .offset = offsetof(MorphologyParams, radius),
     .max = MAX_SIDE,
     .help = "the radius: the square has a side of 2R+1 pixels"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    stage->is_identity = ((const MorphologyParams *)stage->params)->radius == 0;
    return stage_become(stage, &morphology_op, stage->params, error);
}

#define DETAILS "Each channel is filtered by itself, alpha too. Edges are repeated."

const Op erode_op = {
    .name = "erode",
    .summary = "Take the least sample of a square, so that dark areas grow",
    .details = DETAILS,
    .examples = "gpuimg erode 1 in.pgm out.pgm\n"
                "gpuimg erode 3 then dilate 3 in.ppm opened.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(MorphologyParams),
    .expand = plan_chained_filter,
    .plan = plan,
};

const Op dilate_op = {
    .name = "dilate",
    .summary = "Take the greatest sample of a square, so that light areas grow",
    .details = DETAILS,
    .examples = "gpuimg dilate 1 in.pgm out.pgm\n"
                "gpuimg dilate 3 then erode 3 in.ppm closed.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(MorphologyParams),
    .defaults = &(const MorphologyParams){.greatest = true},
    .expand = plan_chained_filter,
    .plan = plan,
};
