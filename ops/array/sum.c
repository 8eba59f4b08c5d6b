#include "ops/array/sum.h"

#include <math.h>
#include <string.h>

#include "ops/array/sum_floats.h"
#include "ops/core/decimal.h"
#include "ops/core/samples.h"

static const char *const methods[] = {"default",
                                      "shared-interleaved",
                                      "shared-interleaved-shift",
                                      "shared-sequential",
                                      "global-interleaved",
                                      "global-sequential",
                                      "cub",
                                      NULL};

static const Option options[] = {
    {"channels", .offset = offsetof(SumParams, by_channel), .help = "one sum for each channel"},
    METHOD_OPTION(SumParams, methods,
                  "shared-interleaved        a tree in shared memory, divergent\n"
                  "shared-interleaved-shift  the same, with << for *\n"
                  "shared-sequential         the same, with whole warps working\n"
                  "global-interleaved        a tree in a copy in global memory, divergent\n"
                  "global-sequential         the same, with whole warps working\n"
                  "cub                       the CUB library\n"
                  "These add floats as floats, to within 1e-5 of the sum of magnitudes."),
    {0},
};

typedef struct {
    __int128 integers[MAX_CHANNELS];
    double floats[MAX_CHANNELS];
} Totals;

static Status plan(Stage *stage, Error *error) {
    stage->partial_bytes = sizeof(SumPartial);
    /* The order of a float sum must not depend on the bands, so there is one. */
    stage->needs_whole_input = stage->in.type == SAMPLE_F32;
    if (stage->needs_whole_input) stage->row_multiple = stage->in.height;
    return stage_allocate_totals(stage, sizeof(Totals), error);
}

/* Samples are added down columns of narrow counters, which vectorise well, and those are emptied before
 * they can overflow. The column count is a multiple of every channel count. */
enum { COLUMNS = 192, ROWS_A_BLOCK = 256 };

#define DEFINE_ADD_BLOCK(name, Sample, Counter)                                                                \
    ALWAYS_INLINE void name(const Sample *in, int64_t rows, uint64_t *totals) {                                \
        Counter columns[COLUMNS] = {0};                                                                        \
        for (int64_t row = 0; row < rows; row++)                                                               \
            for (int i = 0; i < COLUMNS; i++)                                                                  \
                columns[i] = (Counter)(columns[i] + in[row * COLUMNS + i]);                                    \
        for (int i = 0; i < COLUMNS; i++)                                                                      \
            totals[i] += columns[i];                                                                           \
    }
DEFINE_ADD_BLOCK(add_block_u8, uint8_t, uint16_t)
DEFINE_ADD_BLOCK(add_block_u16, uint16_t, uint32_t)

ALWAYS_INLINE void sum_narrow(const Band *band, SumPartial *partial) {
    bool wide = band->stage->in.type == SAMPLE_U16;
    int64_t count = band_in_samples(band), done = 0;
    uint64_t totals[COLUMNS] = {0};
    while (count - done >= COLUMNS) {
        int64_t rows = min64((count - done) / COLUMNS, ROWS_A_BLOCK);
        if (wide)
            add_block_u16((const uint16_t *)band->in + done, rows, totals);
        else
            add_block_u8(band->in + done, rows, totals);
        done += rows * COLUMNS;
    }
    for (int i = 0; i < count - done; i++)
        totals[i] += get_sample(band->in, done + i, wide);

    for (int i = 0; i < COLUMNS; i++)
        partial->low[i % band->stage->in.channels] += (int64_t)totals[i];
}

ALWAYS_INLINE void sum_wide(const Band *band, SumPartial *partial, bool is_int64) {
    int64_t low[COLUMNS] = {0}, high[COLUMNS] = {0};
    for (int64_t row = 0, count = band_in_samples(band); row < count; row += COLUMNS) {
        for (int64_t i = 0, width = min64(COLUMNS, count - row); i < width; i++) {
            int64_t value = integer_sample(band->in, row + i, is_int64 ? SAMPLE_I64 : SAMPLE_I32);
            low[i] += is_int64 ? low_half(value) : value;
            if (is_int64) high[i] += high_half(value);
        }
    }
    for (int i = 0; i < COLUMNS; i++) {
        partial->low[i % band->stage->in.channels] += low[i];
        partial->high[i % band->stage->in.channels] += high[i];
    }
}

ALWAYS_INLINE Status sum(const Band *band, Error *error) {
    SampleType type = band->stage->in.type;
    SumPartial partial = {{0}};
    if (type == SAMPLE_F32)
        TRY(sum_floats(band, partial.floats, error));
    else if (type > SAMPLE_U16)
        WITH_CONSTANT(type == SAMPLE_I64, sum_wide, band, &partial);
    else
        sum_narrow(band, &partial);
    memcpy(band->out, &partial, sizeof partial);
    return STATUS_OK;
}
SIMD_CLONES(sum)

static int sum_count(const Stage *stage) {
    return ((const SumParams *)stage->params)->by_channel ? stage->in.channels : 1;
}

static void merge(Stage *stage, const void *result, RowRange rows) {
    Totals *totals = stage->totals;
    const SumPartial *partial = result;
    for (int c = 0; c < MAX_CHANNELS; c++)
        totals->integers[c % sum_count(stage)] +=
            partial->low[c] + (__int128)partial->high[c] * (INT64_C(1) << 32);
    for (int i = 0; i < FLOAT_SUMS; i++)
        totals->floats[i % sum_count(stage)] += partial->floats[i];
}

static void append_sum(const Stage *stage, int index, Bytes *out) {
    const Totals *totals = stage->totals;
    if (stage->in.type == SAMPLE_F32)
        append_real(out, totals->floats[index], false);
    else
        append_int128(out, totals->integers[index]);
}

static void report(const Stage *stage, bool json, Bytes *out) {
    const SumParams *params = stage->params;
    const Totals *totals = stage->totals;
    if (json) bytes_printf(out, params->by_channel ? "\"sums\":[" : "\"sum\":");
    for (int c = 0; c < sum_count(stage); c++) {
        if (c > 0) bytes_printf(out, json ? "," : " ");
        if (json && !isfinite(totals->floats[c]))
            bytes_printf(out, "null");
        else
            append_sum(stage, c, out);
    }
    if (json && params->by_channel) bytes_printf(out, "]");
}

static void tabulate(const Stage *stage, Bytes *out) {
    for (int c = 0; c < sum_count(stage); c++) {
        bytes_printf(out, ((const SumParams *)stage->params)->by_channel ? "%d," : "all,", c);
        append_sum(stage, c, out);
        bytes_printf(out, "\n");
    }
}

const Op sum_op = {
    .name = "sum",
    .summary = "Print the sum of all samples",
    .details = "IN may be an image, a .npy array or text of integers. Integers are exact; floats are added\n"
               "in double, in one fixed order. With several files, each line is SUM, a tab and the name.",
    .examples = "gpuimg sum in.pgm\n"
                "gpuimg sum --channels --json in.ppm",
    .kind = OP_REDUCTION,
    .takes = TAKES_ARRAYS | TAKES_TEXT,
    .options = options,
    .params_size = sizeof(SumParams),
    .plan = plan,
    .cpu = SIMD_TABLE(sum),
    .merge = merge,
    .report = report,
    .columns = "channel,sum",
    .tabulate = tabulate,
};
