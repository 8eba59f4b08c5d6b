#include "ops/measure/bins.h"

#include <inttypes.h>

#include "ops/core/tally.h"
#include "ops/measure/moments.h"

enum { MOST_WHOLE_BINS = 65536, EQUAL_BINS = 256 };

Bins bins_of_picture(const Shape *shape) {
    return (Bins){0, shape->maxval + 1.0, (int64_t)shape->maxval + 1, value_count(shape)};
}

static Status learn(Stage *stage, Stage *survey, Error *error) {
    Moments all = {0};
    for (int c = 0; c < stage->in.channels; c++)
        moments_add(&all, (const Moments *)survey->totals + c);
    Bins *bins = stage->params;
    *bins = (Bins){all.min + 0.0, all.max - all.min, EQUAL_BINS};
    if (bins->span == 0 || (stage->in.type != SAMPLE_F32 && bins->span < MOST_WHOLE_BINS))
        bins->count = (int64_t)++bins->span;
    bins->stride = bins->count;
    stage->partial_bytes = bins->stride * stage->in.channels * (int64_t)sizeof(int64_t);
    return stage_allocate_totals(stage, stage->partial_bytes, error);
}

ALWAYS_INLINE void count_samples(const Band *band, SampleType type) {
    Bins bins = *(const Bins *)band->stage->params;
    int channels = band->stage->in.channels;
    for (int64_t i = 0, count = band_in_samples(band); i < count; i += channels) {
        for (int c = 0; c < channels; c++) {
            int64_t bin = bin_of(real_sample(band->in, i + c, type), bins);
            if (bin >= 0) ((int64_t *)band->out)[c * bins.stride + bin]++;
        }
    }
}

static Status count_plain(const Band *band, Error *error) {
    memset(band->out, 0, (size_t)band->stage->partial_bytes);
    if (band->stage->in.type == SAMPLE_F32)
        count_samples(band, SAMPLE_F32);
    else
        count_samples(band, SAMPLE_I32);
    return STATUS_OK;
}

void merge_counts(Stage *stage, const void *partial, RowRange rows) {
    int64_t *totals = stage->totals;
    for (int64_t i = 0, count = stage->partial_bytes / (int64_t)sizeof *totals; i < count; i++)
        totals[i] += ((const int64_t *)partial)[i];
}

static int64_t count_in(const Stage *stage, Bins bins, int channel, int64_t bin) {
    return ((const int64_t *)stage->totals)[channel * bins.stride + bin];
}

static void append_lower_edge(Bins bins, int64_t bin, Bytes *out) {
    bytes_printf(out, "%.15g", bins.low + (double)bin * (bins.span / (double)bins.count));
}

void report_bins(const Stage *stage, Bins bins, bool json, Bytes *out) {
    int channels = stage->in.channels;
    for (int64_t bin = 0; !json && bin < bins.count; bin++) {
        if (bin > 0) bytes_printf(out, "\n");
        append_lower_edge(bins, bin, out);
        for (int c = 0; c < channels; c++)
            bytes_printf(out, " %" PRId64, count_in(stage, bins, c, bin));
    }
    for (int64_t bin = 0; json && !is_picture(&stage->in) && bin < bins.count; bin++) {
        bytes_printf(out, bin ? "," : "\"values\":[");
        append_lower_edge(bins, bin, out);
        if (bin == bins.count - 1) bytes_printf(out, "],");
    }
    for (int c = 0; json && c < channels; c++) {
        bytes_printf(out, c ? "," : "\"counts\":[");
        for (int64_t bin = 0; bin < bins.count; bin++)
            bytes_printf(out, "%c%" PRId64, bin ? ',' : '[', count_in(stage, bins, c, bin));
        bytes_printf(out, c < channels - 1 ? "]" : "]]");
    }
}

void tabulate_bins(const Stage *stage, Bins bins, Bytes *out) {
    for (int c = 0; c < stage->in.channels; c++) {
        for (int64_t bin = 0; bin < bins.count; bin++) {
            bytes_printf(out, "%d,", c);
            append_lower_edge(bins, bin, out);
            bytes_printf(out, ",%" PRId64 "\n", count_in(stage, bins, c, bin));
        }
    }
}

static void report(const Stage *stage, bool json, Bytes *out) {
    report_bins(stage, *(const Bins *)stage->params, json, out);
}

static void tabulate(const Stage *stage, Bytes *out) {
    tabulate_bins(stage, *(const Bins *)stage->params, out);
}

const Op bins_op = {
    .name = "histogram",
    .kind = OP_REDUCTION,
    .params_size = sizeof(Bins),
    .survey = &moments_op,
    .learn = learn,
    .cpu = {count_plain},
    .merge = merge_counts,
    .report = report,
    .columns = BIN_COLUMNS,
    .tabulate = tabulate,
};
