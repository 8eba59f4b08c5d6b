#include "ops/array/sort.h"

#include <string.h>

#include "ops/array/sort_radix.h"
#include "ops/core/parts.h"
#include "ops/core/pool.h"
#include "ops/core/tally.h"

static const char *const methods[] = {"default", "split", "cub", NULL};

static const Option options[] = {
    {"bits", 0, "N", parse_integer, offsetof(SortParams, bits), 1, 64,
     .help = "sort integers stably by their lowest N bits, which is enough for 0 to 2^N - 1"},
    METHOD_OPTION(SortParams, methods,
                  "split  radix sort, one bit at a time, on the Blelloch scan\n"
                  "cub    the CUB library's radix sort, for every type"),
    BLOCK_OPTION(SortParams),
    {0},
};

typedef struct {
    const Band *band;
    Parts parts;
    int64_t *counts; /* of each value in each part */
    uint64_t *tags;
} Sort;

static void tally_part(void *context, int part) {
    const Sort *sort = context;
    const Shape *shape = &sort->band->stage->in;
    int64_t first = part_start(sort->parts, part), *counts = sort->counts + part * value_count(shape);
    memset(counts, 0, (size_t)value_count(shape) * sizeof *counts);
    tally_samples(sort->band->in + first * sample_bytes(shape->type), part_start(sort->parts, part + 1) - first,
                  shape, counts);
}

/* By now, counts[value] is where that value's run ends. */
static void fill_part(void *context, int part) {
    const Sort *sort = context;
    SampleType type = sort->band->stage->in.type;
    int64_t at = part_start(sort->parts, part), end = part_start(sort->parts, part + 1);
    for (uint32_t value = 0; at < end; value++) {
        int64_t run = min64(sort->counts[value], end) - at;
        if (run <= 0) continue;
        Pixel pixel;
        put_sample(&pixel, 0, type == SAMPLE_U16, value);
        fill_pixels(sort->band->out + at * sample_bytes(type), run, &pixel, sample_bytes(type));
        at += run;
    }
}

static Status sort_by_counting(const Band *band, Error *error) {
    Sort sort = {.band = band, .parts = split_for_threads(band_in_samples(band), band->threads)};
    int64_t values = value_count(&band->stage->in), total = 0;
    TRY(buffer_reserve(band->scratch, sort.parts.count * values * (int64_t)sizeof(int64_t), error));
    sort.counts = (int64_t *)band->scratch->data;
    pool_run(sort.parts.count, tally_part, &sort);
    for (int64_t value = 0; value < values; value++) {
        for (int part = 0; part < sort.parts.count; part++)
            total += sort.counts[part * values + value];
        sort.counts[value] = total;
    }
    pool_run(sort.parts.count, fill_part, &sort);
    return STATUS_OK;
}

static void tag_part(void *context, int part) {
    const Sort *sort = context;
    const Shape shape = sort->band->stage->in;
    for (int64_t i = part_start(sort->parts, part), end = part_start(sort->parts, part + 1); i < end; i++)
        sort->tags[i] = pixel_tag(sort->band->in, i, &shape);
}

static void gather_part(void *context, int part) {
    const Sort *sort = context;
    const Shape shape = sort->band->stage->in;
    for (int64_t i = part_start(sort->parts, part), end = part_start(sort->parts, part + 1); i < end; i++)
        copy_tagged_pixel(sort->band->in, sort->tags[sort->parts.total + i], sort->band->out, i, &shape);
}

static Status sort_by_tags(const Band *band, Buffer *tags, Error *error) {
    Sort sort = {.band = band, .parts = split_for_threads(band_out_pixels(band), band->threads)};
    TRY(buffer_reserve(tags, 2 * sort.parts.total * (int64_t)sizeof(uint64_t), error));
    sort.tags = (uint64_t *)tags->data;
    pool_run(sort.parts.count, tag_part, &sort);
    TRY(radix_sort(keys_of(band, sort.tags), band->threads, band->scratch, error));
    pool_run(sort.parts.count, gather_part, &sort);
    return STATUS_OK;
}

static Status sort_plain(const Band *band, Error *error) {
    if (!sorts_by_tags(&band->stage->in))
        return can_sort_by_counting(band->stage)
                   ? sort_by_counting(band, error)
                   : radix_sort(keys_of(band, NULL), band->threads, band->scratch, error);
    Buffer tags = {.memory = &host_memory};
    Status status = sort_by_tags(band, &tags, error);
    buffer_free(&tags);
    return status;
}

static Status plan(Stage *stage, Error *error) {
    if (stage->in.type == SAMPLE_F32 && ((const SortParams *)stage->params)->bits)
        return FAIL(error, "sort --bits takes integers, not float32");
    if (sorts_by_tags(&stage->in) && stage->in.width * stage->in.height > INT64_C(1) << TAG_INDEX_BITS)
        return FAIL(error, "sort takes at most 2^%d colour pixels", TAG_INDEX_BITS);
    return STATUS_OK;
}

static double cpu_cost(const Stage *stage) {
    return stage->in.type > SAMPLE_U16 || sorts_by_tags(&stage->in) ? 5 * sample_bytes(stage->in.type) : 1;
}

const Op sort_op = {
    .name = "sort",
    .summary = "Sort the samples, ascending",
    .details =
        "An image keeps its shape, and colour pixels sort stably by their gray value.\n" ARRAY_OP_DETAILS,
    .examples = "echo 3 -1 2 | gpuimg sort\n"
                "gpuimg sort in.ppm sorted.ppm",
    .kind = OP_WHOLE,
    .moves_pixels = true,
    .takes = TAKES_ARRAYS | TAKES_TEXT,
    .options = options,
    .params_size = sizeof(SortParams),
    .plan = plan,
    .cpu = {sort_plain},
    .cpu_cost = cpu_cost,
};
