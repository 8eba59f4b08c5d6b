#include "ops/measure/compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ops/core/percent.h"
#include "ops/engine/operand.h"
#include "ops/measure/compare/diff.h"
#include "ops/measure/compare/ssim_cpu.h"

static const char *const metric_names[] = {"all", "differing_pixels", "max_diff", "psnr", "ssim", "mae", "rmse",
                                           NULL};

static const Option options[] = {
    {.value = "A",
     .parse = parse_text,
     .offset = offsetof(CompareParams, path),
     .help = "the image that each IN is compared with"},
    {"max-diff", 0, "N", parse_integer, offsetof(CompareParams, max_diff), 0, MAX_MAXVAL,
     .help = "exit with status 1 if a sample differs by more than N"},
    {"diff", 0, "FILE", parse_text, offsetof(CompareParams, diff_path),
     .help = "also write IN, faded, with the differing pixels in red; FILE may hold {name}"},
    {"fuzz", 0, "P%", parse_percentage, offsetof(CompareParams, fuzz), 0, 100,
     .help = "a pixel counts as differing only if a sample does by more than this"},
    {"metric", 0, "M", parse_choice, offsetof(CompareParams, metric), .choices = metric_names,
     .help = "print one number: differing_pixels, max_diff, psnr, ssim, mae or rmse"},
    {"ignore-hidden", .offset = offsetof(CompareParams, ignores_hidden),
     .help = "ignore the colour under an alpha of 0"},
    {"any-depth", .offset = offsetof(CompareParams, takes_any_depth),
     .help = "rescale the image with the smaller maxval, in place of refusing it"},
    {0},
};

typedef struct {
    uint64_t differing, largest, largest_in_last;
    __int128 gaps, squares, ssim;
} Totals;

static const char *operand_path(const void *params) {
    return ((const CompareParams *)params)->path;
}

static const char *side_result(const void *params, Step *step) {
    *step = (Step){&diff_op, params};
    return ((const CompareParams *)params)->diff_path;
}

static Status plan(Stage *stage, Error *error) {
    TRY(stage_allocate_table(stage, sizeof(SsimWindow), error));
    *(SsimWindow *)stage->table = ssim_window(stage->in.maxval);
    stage->partial_bytes = sizeof(ComparePartial);
    return stage_allocate_totals(stage, sizeof(Totals), error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, SSIM_RADIUS);
}

ALWAYS_INLINE ComparePartial count_differences(const Band *band, Layout layout) {
    const uint8_t *a = reference_row(band, band->out_rows.first), *b = band_in_row(band, band->out_rows.first);
    uint32_t tolerance = ((const CompareParams *)band->stage->params)->tolerance;
    ComparePartial partial = {0};
    for (int64_t i = 0, count = band_out_pixels(band); i < count; i++) {
        Gaps gaps = gaps_between(load_pixel(a, i, layout.channels, layout.wide),
                                 load_pixel(b, i, layout.channels, layout.wide));
        partial = count_gaps(partial, gaps, tolerance, layout);
    }
    return partial;
}

ALWAYS_INLINE Status compare(const Band *band, Error *error) {
    ComparePartial partial = WITH_ANY_LAYOUT(&band->stage->in, count_differences, band);
    if (needs_ssim(band->stage->params)) partial.ssim = ssim_of_band(band);
    memcpy(band->out, &partial, sizeof partial);
    return STATUS_OK;
}
SIMD_CLONES(compare)

static void merge(Stage *stage, const void *result, RowRange rows) {
    Totals *totals = stage->totals;
    const ComparePartial *partial = result;
    totals->differing += partial->differing;
    if (partial->largest > totals->largest) totals->largest = partial->largest;
    totals->largest_in_last |= partial->largest_in_last;
    totals->gaps += partial->gaps;
    totals->squares += partial->squares;
    totals->ssim += partial->ssim;
}

double compare_figure(const Stage *stage, Metric metric) {
    const Totals *totals = stage->totals;
    const Shape *shape = &stage->in;
    /* Alpha that is opaque in one image and absent from the other is left out. Its SSIM is 1 everywhere. */
    int left_out = ((const CompareParams *)stage->params)->alpha_is_added && totals->largest_in_last == 0;
    int64_t places = ssim_columns(shape) * row_count(ssim_rows(shape, all_rows(shape)));
    double samples = (double)(shape->width * shape->height * (shape->channels - left_out));
    double windows = (double)(places * (shape->channels - left_out));
    double ssim = (double)(totals->ssim - (__int128)places * left_out * SSIM_UNIT) / SSIM_UNIT;
    double peak = (double)shape->maxval * shape->maxval * samples;
    double figures[] = {
        [METRIC_DIFFERING] = (double)totals->differing,
        [METRIC_MAX_DIFF] = (double)totals->largest,
        [METRIC_PSNR] = totals->squares ? 10 * log10(peak / (double)totals->squares) : INFINITY,
        [METRIC_SSIM] = windows > 0 && needs_ssim(stage->params) ? ssim / windows : NAN,
        [METRIC_MAE] = (double)totals->gaps / samples,
        [METRIC_RMSE] = sqrt((double)totals->squares / samples),
    };
    return figures[metric];
}

static void print_figure(const Stage *stage, Metric metric, bool json, Bytes *out) {
    double figure = compare_figure(stage, metric);
    if (json && !isfinite(figure))
        bytes_printf(out, "null");
    else
        bytes_printf(out, "%.*f", metric < METRIC_PSNR ? 0 : 6, figure);
}

static void report(const Stage *stage, bool json, Bytes *out) {
    Metric chosen = ((const CompareParams *)stage->params)->metric;
    Metric first = chosen ? chosen : METRIC_DIFFERING, last = chosen ? chosen : METRIC_SSIM;
    for (Metric metric = first; metric <= last; metric++) {
        if (metric > first) bytes_printf(out, json ? "," : "\n");
        if (json || !chosen) bytes_printf(out, json ? "\"%s\":" : "%s ", metric_names[metric]);
        print_figure(stage, metric, json, out);
    }
}

static void tabulate(const Stage *stage, Bytes *out) {
    for (Metric metric = METRIC_DIFFERING; metric <= METRIC_RMSE; metric++) {
        print_figure(stage, metric, false, out);
        bytes_printf(out, metric < METRIC_RMSE ? "," : "\n");
    }
}

static Status judge(const Stage *stage, Error *error) {
    const CompareParams *params = stage->params;
    const Totals *totals = stage->totals;
    if (totals->largest <= (uint64_t)params->max_diff) return STATUS_OK;
    return FAIL(error, "it differs from %s by %" PRIu64 ", which is above --max-diff %" PRId64,
                operand_image(stage->operand, 0)->name, totals->largest, params->max_diff);
}

static double cpu_cost(const Stage *stage) {
    return needs_ssim(stage->params) ? 5 : .5;
}

const Op compare_op = {
    .name = "compare",
    .summary = "Print how two images differ: pixels, largest difference, PSNR and SSIM",
    .details = "Equal images have a PSNR of inf; those under 11 pixels a side an SSIM of nan. JSON has null "
               "for both.\n"
               "Gray is compared with RGB as RGB, and an image without alpha counts as opaque.",
    .examples = "gpuimg compare in.pgm in.pgm --max-diff 0\n"
                "gpuimg gamma 1.1 then compare in.ppm --json in.ppm\n"
                "gpuimg median 1 then compare in.ppm --fuzz 5% --diff changes.png in.ppm",
    .kind = OP_REDUCTION,
    .options = options,
    .params_size = sizeof(CompareParams),
    .defaults = &(const CompareParams){.max_diff = MAX_MAXVAL},
    .side_result = side_result,
    .operand_path = operand_path,
    .expand = expand_pair,
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(compare),
    .cpu_cost = cpu_cost,
    .merge = merge,
    .report = report,
    .columns = "differing_pixels,max_diff,psnr,ssim,mae,rmse",
    .tabulate = tabulate,
    .judge = judge,
};
