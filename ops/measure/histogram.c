#include "ops/measure/histogram.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ops/core/tally.h"

static Status plan(Stage *stage, Error *error) {
    stage->partial_bytes = value_count(&stage->in) * stage->in.channels * (int64_t)sizeof(int64_t);
    return stage_allocate_totals(stage, stage->partial_bytes, error);
}

static Status count_plain(const Band *band, Error *error) {
    memset(band->out, 0, (size_t)band->stage->partial_bytes);
    tally_samples(band->in, band_in_samples(band), &band->stage->in, (int64_t *)band->out);
    return STATUS_OK;
}

static void merge(Stage *stage, const void *partial, RowRange rows) {
    int64_t *totals = stage->totals;
    for (int64_t i = 0, count = value_count(&stage->in) * stage->in.channels; i < count; i++)
        totals[i] += ((const int64_t *)partial)[i];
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

static void report_counts(const Stage *stage, bool json, Bytes *out) {
    int channels = stage->in.channels;
    for (uint32_t value = 0; !json && value <= stage->in.maxval; value++) {
        bytes_printf(out, "%s%u", value ? "\n" : "", value);
        for (int c = 0; c < channels; c++)
            bytes_printf(out, " %" PRId64, counts_of(stage, c)[value]);
    }
    for (int c = 0; json && c < channels; c++) {
        bytes_printf(out, c ? "," : "\"counts\":[");
        for (uint32_t value = 0; value <= stage->in.maxval; value++)
            bytes_printf(out, "%c%" PRId64, value ? ',' : '[', counts_of(stage, c)[value]);
        bytes_printf(out, c < channels - 1 ? "]" : "]]");
    }
}

const Op histogram_op = {
    .name = "histogram",
    .summary = "Print how often each value occurs",
    .details = "A row is a value from 0 to the maxval, then its count in each channel.",
    .examples = "gpuimg histogram in.pgm",
    .kind = OP_REDUCTION,
    .plan = plan,
    .cpu = {count_plain},
    .merge = merge,
    .report = report_counts,
};

enum { MIN, MAX, MEAN, DEVIATION, FIGURES };

static void measure_channel(const Stage *stage, int channel, double figures[FIGURES]) {
    const int64_t *counts = counts_of(stage, channel);
    double pixels = (double)(stage->in.width * stage->in.height), sum = 0, squares = 0;
    for (uint32_t value = 0, seen = 0; value <= stage->in.maxval; value++) {
        if (counts[value] == 0) continue;
        if (!seen++) figures[MIN] = value;
        figures[MAX] = value;
        sum += (double)counts[value] * value;
    }
    figures[MEAN] = sum / pixels;
    for (uint32_t value = 0; value <= stage->in.maxval; value++)
        squares += (double)counts[value] * (value - figures[MEAN]) * (value - figures[MEAN]);
    figures[DEVIATION] = sqrt(squares / pixels);
}

static void report_stats(const Stage *stage, bool json, Bytes *out) {
    static const char *const names[FIGURES] = {"min", "max", "mean", "deviation"};
    double figures[MAX_CHANNELS][FIGURES] = {{0}};
    for (int c = 0; c < stage->in.channels; c++)
        measure_channel(stage, c, figures[c]);
    for (int figure = 0; figure < FIGURES; figure++) {
        if (figure > 0) bytes_printf(out, json ? "," : "\n");
        bytes_printf(out, json ? "\"%s\":[" : "%s ", names[figure]);
        for (int c = 0; c < stage->in.channels; c++)
            bytes_printf(out, "%s%.*g", c == 0 ? "" : json ? "," : " ", json ? 15 : 9, figures[c][figure]);
        if (json) bytes_printf(out, "]");
    }
}

const Op stats_op = {
    .name = "stats",
    .summary = "Print each channel's min, max, mean and standard deviation",
    .details = "A row is a figure's name, then its value in each channel. The deviation is the population's.",
    .examples = "gpuimg stats --json in.ppm",
    .kind = OP_REDUCTION,
    .plan = plan,
    .cpu = {count_plain},
    .merge = merge,
    .report = report_stats,
};
