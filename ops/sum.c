#include "ops/sum.h"

#include <inttypes.h>
#include <string.h>

static const Option options[] = {
    {"channels", .offset = offsetof(SumParams, by_channel), .help = "one sum for each channel"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    stage->partial_bytes = sizeof(SumPartial);
    return STATUS_OK;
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

ALWAYS_INLINE Status sum(const Band *band, Error *error) {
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

    SumPartial partial = {{0}};
    for (int i = 0; i < COLUMNS; i++)
        partial.channels[i % band->stage->in.channels] += totals[i];
    memcpy(band->out, &partial, sizeof partial);
    return STATUS_OK;
}
SIMD_CLONES(sum)

static void merge(Stage *stage, const void *partial, RowRange rows) {
    SumParams *params = stage->params;
    for (int c = 0; c < MAX_CHANNELS; c++)
        params->result.channels[params->by_channel ? c : 0] += ((const SumPartial *)partial)->channels[c];
}

static void report(const Stage *stage, bool json, Bytes *out) {
    const SumParams *params = stage->params;
    if (json) bytes_printf(out, params->by_channel ? "\"sums\":[" : "\"sum\":");
    for (int c = 0; c < (params->by_channel ? stage->in.channels : 1); c++)
        bytes_printf(out, "%s%" PRIu64, c == 0 ? "" : json ? "," : " ", params->result.channels[c]);
    if (json && params->by_channel) bytes_printf(out, "]");
}

const Op sum_op = {
    .name = "sum",
    .summary = "Print the sum of all samples",
    .details = "The sum is exact in 64 bits. With several files, each line is SUM, a tab and the name.",
    .examples = "gpuimg sum in.pgm\n"
                "gpuimg sum --channels --json in.ppm",
    .kind = OP_REDUCTION,
    .options = options,
    .params_size = sizeof(SumParams),
    .plan = plan,
    .cpu = SIMD_TABLE(sum),
    .merge = merge,
    .report = report,
};
