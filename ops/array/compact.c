#include "ops/array/compact.h"

#include "ops/core/parts.h"
#include "ops/core/pool.h"

static const char *const methods[] = {"default", "scan", "cub", NULL};

static const Option options[] = {
    {"coords", .offset = offsetof(CompactParams, coords),
     .help = "give CSV rows of x, y and the samples, for each non-zero pixel"},
    METHOD_OPTION(CompactParams, methods,
                  "scan  map to flags, Blelloch scan, scatter\n"
                  "cub   the CUB library, which the default uses too"),
    BLOCK_OPTION(CompactParams),
    {0},
};

/* The result is planned at its longest, and finish() shortens it. */
static Status plan(Stage *stage, Error *error) {
    static const char *const headers[] = {"x,y,value", "x,y,value,alpha", "x,y,r,g,b", "x,y,r,g,b,alpha"};
    const Shape *in = &stage->in;
    stage->is_late = true;
    stage->out = list_shape(image_samples(in), in->type, in->maxval);
    if (!((const CompactParams *)stage->params)->coords) return STATUS_OK;
    if (in->type == SAMPLE_F32) return FAIL(error, "compact --coords takes integers, not float32");
    bool wide = in->type == SAMPLE_I64 || in->height > MAX_SIDE;
    stage->out = list_shape(in->width * in->height, wide ? SAMPLE_I64 : SAMPLE_I32, 0);
    stage->out.width = 2 + in->channels;
    stage->out.columns = headers[in->channels - 1];
    return STATUS_OK;
}

typedef struct {
    Compaction job;
    Parts parts;
    int64_t places[MAX_THREADS + 1]; /* where each part's items go */
} Run;

ALWAYS_INLINE int64_t count_samples(const void *in, int64_t first, int64_t end, SampleType type) {
    int64_t kept = 0;
    for (int64_t i = first; i < end; i++)
        kept += is_nonzero(sample_bits(in, i, type), type);
    return kept;
}

static void count_part(void *context, int part) {
    Run *run = context;
    const Compaction job = run->job;
    int64_t first = part_start(run->parts, part), end = part_start(run->parts, part + 1), kept = 0;
    if (job.item_samples == 1) kept = WITH_SAMPLE_TYPE(job.in_type, count_samples, job.in, first, end);
    for (int64_t item = first; job.item_samples > 1 && item < end; item++)
        kept += compaction_keeps(&job, item);
    run->places[part + 1] = kept;
}

/* Every sample is stored and only a kept one is stepped past, so there is no branch to mispredict. */
ALWAYS_INLINE void copy_samples(Compaction job, int64_t item, int64_t place, int64_t end, SampleType type) {
    for (; place < end; item++) {
        uint64_t bits = sample_bits(job.in, item, type);
        put_sample_bits(job.out, place, type, bits);
        place += is_nonzero(bits, type);
    }
}

static void emit_part(void *context, int part) {
    const Run *run = context;
    const Compaction job = run->job;
    int64_t item = part_start(run->parts, part), place = run->places[part], end = run->places[part + 1];
    if (!job.coords) WITH_SAMPLE_TYPE(job.in_type, copy_samples, job, item, place, end);
    for (; job.coords && place < end; item++)
        if (compaction_keeps(&job, item)) compaction_emit(&job, item, place++);
}

/* The GPU's three steps on one thread, to show what they cost a CPU. */
static Status compact_by_scan(const Band *band, Error *error) {
    const Compaction job = compaction_of(band);
    TRY(buffer_reserve(band->scratch, (job.items + 1) * (int64_t)sizeof(int64_t), error));
    int64_t *places = (int64_t *)band->scratch->data;
    places[0] = 0;
    for (int64_t item = 0; item < job.items; item++)
        places[item + 1] = compaction_keeps(&job, item);
    for (int64_t item = 0; item < job.items; item++)
        places[item + 1] += places[item];
    for (int64_t item = 0; item < job.items; item++)
        if (places[item + 1] > places[item]) compaction_emit(&job, item, places[item]);
    *band->note = places[job.items];
    return STATUS_OK;
}

static Status compact_plain(const Band *band, Error *error) {
    if (((const CompactParams *)band->stage->params)->method.index == COMPACT_SCAN)
        return compact_by_scan(band, error);
    Run run = {.job = compaction_of(band)};
    run.parts = split_for_threads(run.job.items, band->threads);
    pool_run(run.parts.count, count_part, &run);
    for (int part = 0; part < run.parts.count; part++)
        run.places[part + 1] += run.places[part];
    pool_run(run.parts.count, emit_part, &run);
    *band->note = run.places[run.parts.count];
    return STATUS_OK;
}

static Status finish(Stage *stage, int64_t kept, Error *error) {
    stage->out.height = kept;
    return STATUS_OK;
}

const Op compact_op = {
    .name = "compact",
    .summary = "Keep the non-zero samples, in order",
    .details = ARRAY_OP_DETAILS,
    .examples = "echo 0 7 0 -2 | gpuimg compact\n"
                "gpuimg compact --coords in.pgm points.csv",
    .kind = OP_WHOLE,
    .takes = TAKES_ARRAYS | TAKES_TEXT,
    .options = options,
    .params_size = sizeof(CompactParams),
    .plan = plan,
    .cpu = {compact_plain},
    .finish = finish,
};
