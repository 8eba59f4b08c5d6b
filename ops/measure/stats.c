#include "ops/measure/stats.h"

#include <inttypes.h>

#include "ops/core/decimal.h"
#include "ops/core/tally.h"
#include "ops/measure/histogram.h"
#include "ops/measure/moments.h"

typedef struct {
    bool pools;
} StatsParams;

static const Option options[] = {
    {"pool", .offset = offsetof(StatsParams, pools), .help = "one result over all pixels of all inputs"},
    {0},
};

const Op *stats_reduction(const Stage *stage) {
    return is_picture(&stage->in) ? &histogram_op : &moments_op;
}

static Status plan(Stage *stage, Error *error) {
    if (((const StatsParams *)stage->params)->pools) stage->op = &pooled_stats_op;
    return stats_reduction(stage)->plan(stage, error);
}

static Status reduce_plain(const Band *band, Error *error) {
    return stats_reduction(band->stage)->cpu[ISA_PLAIN](band, error);
}

static Status reduce_avx2(const Band *band, Error *error) {
    BandFunction vectorised = stats_reduction(band->stage)->cpu[ISA_AVX2];
    return vectorised ? vectorised(band, error) : reduce_plain(band, error);
}

static void merge(Stage *stage, const void *partial, RowRange rows) {
    stats_reduction(stage)->merge(stage, partial, rows);
}

static Moments moments_of_channel(const Stage *stage, int channel) {
    if (!is_picture(&stage->in)) return ((const Moments *)stage->totals)[channel];
    const int64_t *counts = (const int64_t *)stage->totals + channel * value_count(&stage->in);
    Moments moments = {0};
    for (uint32_t value = 0; value <= stage->in.maxval; value++) {
        if (counts[value] == 0) continue;
        if (moments.finite == 0) moments.min = value;
        moments.max = value;
        moments.finite += counts[value];
        moments.mean += (double)counts[value] * value;
    }
    moments.mean /= (double)moments.finite;
    for (uint32_t value = 0; value <= stage->in.maxval; value++)
        moments.squares += (double)counts[value] * (value - moments.mean) * (value - moments.mean);
    return moments;
}

enum { MIN, MAX, MEAN, DEVIATION, NANS, FIGURES };

/* As NumPy's nanmin, nanmax, nanmean and nanstd have them. */
static void work_out(const Moments *moments, double figures[FIGURES]) {
    bool has_lowest = moments->negative_infinities > 0, has_highest = moments->positive_infinities > 0;
    bool is_empty = moments->finite == 0;
    double infinity = (has_lowest ? -INFINITY : 0) + (has_highest ? INFINITY : 0);
    double otherwise = infinity != 0 ? infinity : NAN;
    figures[MIN] = has_lowest ? -INFINITY : is_empty ? otherwise : moments->min + 0.0;
    figures[MAX] = has_highest ? INFINITY : is_empty ? otherwise : moments->max + 0.0;
    figures[MEAN] = is_empty || infinity != 0 ? otherwise : moments->mean;
    figures[DEVIATION] = is_empty || infinity != 0 ? NAN : sqrt(moments->squares / (double)moments->finite);
    figures[NANS] = (double)moments->nans;
}

static Moments moments_in_report(const Stage *stage, int channel) {
    /* The stage that pool() makes has no parameters, and always holds moments. */
    bool is_pool = !stage->params;
    return is_pool ? ((const Moments *)stage->totals)[channel] : moments_of_channel(stage, channel);
}

typedef enum { AS_TEXT, AS_JSON, AS_CSV } Notation;

static void append_figure(const Stage *stage, const double *figures, int figure, Notation notation,
                          Bytes *out) {
    double value = figures[figure];
    if (notation == AS_JSON && !isfinite(value))
        bytes_printf(out, "null");
    else if ((figure == MEAN || figure == DEVIATION) && isfinite(value))
        bytes_printf(out, "%.*g", notation == AS_TEXT ? 9 : 15, value);
    else
        append_real(out, value, notation == AS_TEXT && stage->in.type == SAMPLE_F32 && figure != NANS);
}

static void work_out_channels(const Stage *stage, double figures[MAX_CHANNELS][FIGURES]) {
    for (int c = 0; c < stage->in.channels; c++) {
        Moments moments = moments_in_report(stage, c);
        work_out(&moments, figures[c]);
    }
}

static void report(const Stage *stage, bool json, Bytes *out) {
    static const char *const names[FIGURES] = {"min", "max", "mean", "deviation", "nan"};
    double figures[MAX_CHANNELS][FIGURES] = {{0}};
    work_out_channels(stage, figures);
    for (int figure = 0; figure < (stage->in.type == SAMPLE_F32 ? FIGURES : NANS); figure++) {
        if (figure > 0) bytes_printf(out, json ? "," : "\n");
        bytes_printf(out, json ? "\"%s\":[" : "%s ", names[figure]);
        for (int c = 0; c < stage->in.channels; c++) {
            if (c > 0) bytes_printf(out, json ? "," : " ");
            append_figure(stage, figures[c], figure, json ? AS_JSON : AS_TEXT, out);
        }
        if (json) bytes_printf(out, "]");
    }
}

static void tabulate(const Stage *stage, Bytes *out) {
    double figures[MAX_CHANNELS][FIGURES] = {{0}};
    work_out_channels(stage, figures);
    for (int c = 0; c < stage->in.channels; c++) {
        bytes_printf(out, "%d", c);
        for (int figure = 0; figure < FIGURES; figure++) {
            bytes_printf(out, ",");
            append_figure(stage, figures[c], figure, AS_CSV, out);
        }
        bytes_printf(out, "\n");
    }
}

static Status pool(Stage *pooled, const Stage *stage, Error *error) {
    const Shape *in = &stage->in, *first = &pooled->in;
    if (!pooled->op) {
        *pooled = (Stage){.op = stage->op, .name = stage->name, .in = *in};
        TRY(stage_allocate_totals(pooled, MAX_CHANNELS * sizeof(Moments), error));
    }
    if (in->channels != first->channels)
        return FAIL(error,
                    "it has %d channel%s and the first image has %d; start with 'channels rgb' to pool them",
                    in->channels, in->channels > 1 ? "s" : "", first->channels);
    if (in->type != first->type || in->maxval != first->maxval)
        return FAIL(error,
                    "its samples (%s) have another range than the first image's (%s); start with 'depth' or "
                    "'cast' to pool them",
                    shape_type_name(in), shape_type_name(first));
    for (int c = 0; c < in->channels; c++) {
        Moments moments = moments_of_channel(stage, c);
        moments_add((Moments *)pooled->totals + c, &moments);
    }
    return STATUS_OK;
}

#define STATS_OP                                                                                               \
    .name = "stats", .kind = OP_REDUCTION, .params_size = sizeof(StatsParams),                                 \
    .cpu = {reduce_plain, reduce_avx2}, .merge = merge, .report = report,                                      \
    .columns = "channel,min,max,mean,deviation,nan", .tabulate = tabulate

const Op stats_op = {
    STATS_OP,
    .summary = "Print each channel's min, max, mean and standard deviation",
    .details = "A row is a figure's name, then its value in each channel. The deviation is the population's.\n"
               "NaN is left out of the figures, and for float32 a last row counts it.",
    .examples = "gpuimg stats --json in.ppm\n"
                "gpuimg channels rgb then stats --pool in.ppm in.pgm",
    .takes = TAKES_ARRAYS,
    .options = options,
    .plan = plan,
};

const Op pooled_stats_op = {STATS_OP, .pool = pool};
