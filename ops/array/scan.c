#include "ops/array/scan.h"

#include <stdatomic.h>

#include "ops/core/parts.h"
#include "ops/core/pool.h"
#include "ops/core/samples.h"

static const char *const methods[] = {"default", "naive",         "blelloch", "blelloch-active",
                                      "shared",  "shared-padded", "thrust",   NULL};

static const Option options[] = {
    {"inclusive", .offset = offsetof(ScanParams, inclusive), .help = "let each sum include its own sample"},
    METHOD_OPTION(ScanParams, methods,
                  "naive            Hillis-Steele: n additions at each level\n"
                  "blelloch         up and down a tree, a thread for every element\n"
                  "blelloch-active  the same, launching only threads with work\n"
                  "shared           a tree for each block, in shared memory\n"
                  "shared-padded    the same, padded against bank conflicts\n"
                  "thrust           the Thrust library"),
    BLOCK_OPTION(ScanParams),
    {0},
};

static Status plan(Stage *stage, Error *error) {
    if (stage->in.type == SAMPLE_F32)
        return FAIL(error, "scan takes integers, not float32, whose sums would depend on their order");
    stage->out = list_shape(image_samples(&stage->in), SAMPLE_I64, 0);
    return STATUS_OK;
}

typedef struct {
    const void *in;
    SampleType type;
    int64_t *out; /* gets inclusive sums */
    Parts parts;
    int64_t starts[MAX_THREADS];
    atomic_bool overflowed;
} Scan;

ALWAYS_INLINE void total_part_of(Scan *scan, int part, SampleType type) {
    int64_t total = 0;
    for (int64_t i = part_start(scan->parts, part), end = part_start(scan->parts, part + 1); i < end; i++)
        total = wrapping_add(total, integer_sample(scan->in, i, type));
    scan->starts[part + 1] = total;
}

static void total_part(void *context, int part) {
    Scan *scan = context;
    WITH_SAMPLE_TYPE(scan->type, total_part_of, scan, part);
}

ALWAYS_INLINE void scan_part_of(Scan *scan, int part, SampleType type) {
    const void *in = scan->in;
    int64_t sum = scan->starts[part], *out = scan->out;
    bool overflowed = false;
    for (int64_t i = part_start(scan->parts, part), end = part_start(scan->parts, part + 1); i < end; i++) {
        overflowed |= __builtin_add_overflow(sum, integer_sample(in, i, type), &sum);
        out[i] = sum;
    }
    if (overflowed) scan->overflowed = true;
}

static void scan_part(void *context, int part) {
    Scan *scan = context;
    WITH_SAMPLE_TYPE(scan->type, scan_part_of, scan, part);
}

static Status scan_plain(const Band *band, Error *error) {
    /* An exclusive scan is a zero, then the inclusive scan of all samples but the last. */
    int skipped = !((const ScanParams *)band->stage->params)->inclusive;
    int64_t *out = (int64_t *)band->out;
    out[0] = 0;
    Scan scan = {.in = band->in,
                 .type = band->stage->in.type,
                 .out = out + skipped,
                 .parts = split_for_threads(band_in_samples(band) - skipped, band->threads)};
    pool_run(scan.parts.count - 1, total_part, &scan);
    for (int part = 1; part < scan.parts.count; part++)
        scan.starts[part] = wrapping_add(scan.starts[part], scan.starts[part - 1]);
    pool_run(scan.parts.count, scan_part, &scan);
    *band->note = scan.overflowed;
    return STATUS_OK;
}

static Status finish(Stage *stage, int64_t overflowed, Error *error) {
    return overflowed ? FAIL(error, "a prefix sum overflows int64") : STATUS_OK;
}

const Op scan_op = {
    .name = "scan",
    .summary = "Prefix sums of the samples, as int64",
    .details = "Each number is the sum of the samples before it. " ARRAY_OP_DETAILS,
    .examples = "echo 3 1 4 1 5 | gpuimg scan\n"
                "gpuimg scan --inclusive --method blelloch in.pgm sums.npy",
    .kind = OP_WHOLE,
    .takes = TAKES_ARRAYS | TAKES_TEXT,
    .options = options,
    .params_size = sizeof(ScanParams),
    .plan = plan,
    .cpu = {scan_plain},
    .finish = finish,
};
