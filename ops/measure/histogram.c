#include "ops/measure/histogram.h"

#include <string.h>

#include "ops/core/tally.h"
#include "ops/measure/bins.h"

static Status plan(Stage *stage, Error *error) {
    if (!is_picture(&stage->in)) return stage_become(stage, &bins_op, NULL, error);
    stage->partial_bytes = value_count(&stage->in) * stage->in.channels * (int64_t)sizeof(int64_t);
    return stage_allocate_totals(stage, stage->partial_bytes, error);
}

static Status count_plain(const Band *band, Error *error) {
    memset(band->out, 0, (size_t)band->stage->partial_bytes);
    tally_samples(band->in, band_in_samples(band), &band->stage->in, (int64_t *)band->out);
    return STATUS_OK;
}

static int64_t *counts_of(const Stage *stage, int channel) {
    return (int64_t *)stage->totals + channel * value_count(&stage->in);
}

const int64_t *histogram_cumulate_colors(Stage *stage) {
    int64_t total = 0, *up_to = stage->totals;
    for (uint32_t value = 0; value <= stage->in.maxval; value++) {
        for (int c = 0; c < stage->in.channels - has_alpha(&stage->in); c++)
            total += counts_of(stage, c)[value];
        up_to[value] = total;
    }
    return up_to;
}

static void report(const Stage *stage, bool json, Bytes *out) {
    report_bins(stage, bins_of_picture(&stage->in), json, out);
}

static void tabulate(const Stage *stage, Bytes *out) {
    tabulate_bins(stage, bins_of_picture(&stage->in), out);
}

const Op histogram_op = {
    .name = "histogram",
    .summary = "Print how often each value occurs",
    .details =
        "A row is a value from 0 to the maxval, then its count in each channel.\n"
        "int32 has a row for each value from the least to the greatest, if that makes at most 65536.\n"
        "Otherwise, and for float32, the finite values fall into 256 equal bins, named by their lower edges.",
    .examples = "gpuimg histogram in.pgm",
    .kind = OP_REDUCTION,
    .takes = TAKES_WIDE,
    .plan = plan,
    .cpu = {count_plain},
    .merge = merge_counts,
    .report = report,
    .columns = BIN_COLUMNS,
    .tabulate = tabulate,
};
