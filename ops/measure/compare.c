#include "ops/measure/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ops/engine/operand.h"

static const Option options[] = {
    {.value = "A",
     .parse = parse_text,
     .offset = offsetof(CompareParams, path),
     .help = "the image that each IN is compared with"},
    {"max-diff", 0, "N", parse_integer, offsetof(CompareParams, max_diff), 0, MAX_MAXVAL,
     .help = "exit with status 1 if a sample differs by more than N"},
    {0},
};

typedef struct {
    uint64_t differing, largest;
    __int128 squares, ssim;
} Totals;

static const CompareParams defaults = {.max_diff = MAX_MAXVAL};

/* Wang, Bovik, Sheikh and Simoncelli's constants. */
static SsimWindow plan_window(double maxval) {
    const double sigma = 1.5;
    SsimWindow window = {.mean_floor = .01 * maxval * .01 * maxval,
                         .variance_floor = .03 * maxval * .03 * maxval};
    double total = 0;
    for (int i = 0; i < SSIM_TAPS; i++)
        total += window.weights[i] = exp(-(i - SSIM_RADIUS) * (i - SSIM_RADIUS) / (2 * sigma * sigma));
    for (int i = 0; i < SSIM_TAPS; i++)
        window.weights[i] /= total;
    return window;
}

static const char *operand_path(const void *params) {
    return ((const CompareParams *)params)->path;
}

static Status plan(Stage *stage, Error *error) {
    CompareParams *params = stage->params;
    const Shape *a = &operand_image(stage->operand, 0)->shape, *b = &stage->in;
    if (a->width != b->width || a->height != b->height)
        return FAIL(error,
                    "it is %" PRId64 "x%" PRId64 " and %s is %" PRId64 "x%" PRId64 "; compare needs one size",
                    b->width, b->height, params->path, a->width, a->height);
    if (a->channels != b->channels || a->maxval != b->maxval)
        return FAIL(
            error,
            "it has %d channels of maxval %u and %s has %d of %u; match them first, as gray and depth do",
            b->channels, b->maxval, params->path, a->channels, a->maxval);
    params->window = plan_window(a->maxval);
    stage->partial_bytes = sizeof(ComparePartial);
    return stage_allocate_totals(stage, sizeof(Totals), error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, SSIM_RADIUS);
}

static const uint8_t *reference_row(const Band *band, int64_t y) {
    return band->operand + y * row_bytes(&band->stage->in);
}

ALWAYS_INLINE void add_differences(const Band *band, ComparePartial *partial, int channels, bool wide) {
    const uint8_t *a = reference_row(band, band->out_rows.first), *b = band_in_row(band, band->out_rows.first);
    uint64_t differing = 0, squares = 0;
    uint32_t largest = 0;
    for (int64_t i = 0, count = band_out_pixels(band); i < count; i++) {
        uint32_t any = 0;
        for (int c = 0; c < channels; c++) {
            uint32_t gap = (uint32_t)abs((int)get_sample(a, i * channels + c, wide) -
                                         (int)get_sample(b, i * channels + c, wide));
            any |= gap;
            largest = gap > largest ? gap : largest;
            squares += gap * gap;
        }
        differing += any != 0;
    }
    *partial = (ComparePartial){differing, largest, squares};
}

enum { STRIP = 512, STRIP_ROOM = STRIP + SSIM_TAPS * MAX_CHANNELS };

/* For `count` windows whose top left samples start at `first` in row `top`: down the columns, then across. */
ALWAYS_INLINE int64_t ssim_of_strip(const Band *band, int64_t top, int64_t first, int count, bool wide) {
    const SsimWindow window = ((const CompareParams *)band->stage->params)->window;
    const uint8_t *a = reference_row(band, top), *b = band_in_row(band, top);
    int64_t stride = row_samples(&band->stage->in), total = 0;
    int channels = band->stage->in.channels;
    double as[STRIP_ROOM], bs[STRIP_ROOM], squares[STRIP_ROOM], products[STRIP_ROOM];
    for (int64_t i = 0; i < count + (SSIM_TAPS - 1) * channels; i++) {
        Moments sum = {0};
#pragma GCC unroll 11
        for (int tap = 0; tap < SSIM_TAPS; tap++) {
            int64_t at = tap * stride + first + i;
            sum = moments_add(sum, window.weights[tap],
                              moments_of(get_sample(a, at, wide), get_sample(b, at, wide)));
        }
        as[i] = sum.a, bs[i] = sum.b, squares[i] = sum.squares, products[i] = sum.product;
    }
    for (int64_t i = 0; i < count; i++) {
        Moments sum = {0};
#pragma GCC unroll 11
        for (int tap = 0; tap < SSIM_TAPS; tap++) {
            int64_t at = i + tap * channels;
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the loop above set every column */
            sum = moments_add(sum, window.weights[tap], (Moments){as[at], bs[at], squares[at], products[at]});
        }
        total += ssim_of(sum, &window);
    }
    return total;
}

ALWAYS_INLINE Status compare(const Band *band, Error *error) {
    const Shape *shape = &band->stage->in;
    bool wide = shape->type == SAMPLE_U16;
    ComparePartial partial;
    if (shape->channels == 3 && !wide)
        add_differences(band, &partial, 3, false);
    else if (shape->channels == 1)
        WITH_CONSTANT(wide, add_differences, band, &partial, 1);
    else
        add_differences(band, &partial, shape->channels, wide);
    RowRange rows = ssim_rows(shape, band->out_rows);
    for (int64_t y = rows.first; y < rows.end; y++)
        for (int64_t first = 0, end = ssim_row_samples(shape); first < end; first += STRIP)
            partial.ssim += WITH_CONSTANT(wide, ssim_of_strip, band, y - SSIM_RADIUS, first,
                                          (int)min64(STRIP, end - first));
    memcpy(band->out, &partial, sizeof partial);
    return STATUS_OK;
}
SIMD_CLONES(compare)

static void merge(Stage *stage, const void *result, RowRange rows) {
    Totals *totals = stage->totals;
    const ComparePartial *partial = result;
    totals->differing += partial->differing;
    if (partial->largest > totals->largest) totals->largest = partial->largest;
    totals->squares += partial->squares;
    totals->ssim += partial->ssim;
}

static void report(const Stage *stage, bool json, Bytes *out) {
    static const char *const names[] = {"differing_pixels", "max_diff", "psnr", "ssim"};
    const Totals *totals = stage->totals;
    const Shape *shape = &stage->in;
    double peak = (double)shape->maxval * shape->maxval * (double)(row_samples(shape) * shape->height);
    double windows = (double)(ssim_row_samples(shape) * row_count(ssim_rows(shape, all_rows(shape))));
    double figures[] = {(double)totals->differing, (double)totals->largest,
                        totals->squares ? 10 * log10(peak / (double)totals->squares) : INFINITY,
                        windows > 0 ? (double)totals->ssim / SSIM_UNIT / windows : NAN};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bytes_printf(out, json ? "%s\"%s\":" : "%s%s ", i == 0 ? "" : json ? "," : "\n", names[i]);
        if (json && !isfinite(figures[i]))
            bytes_printf(out, "null");
        else
            bytes_printf(out, "%.*f", i < 2 ? 0 : 6, figures[i]);
    }
}

static Status judge(const Stage *stage, Error *error) {
    const CompareParams *params = stage->params;
    const Totals *totals = stage->totals;
    if (totals->largest <= (uint64_t)params->max_diff) return STATUS_OK;
    return FAIL(error, "it differs from %s by %" PRIu64 ", which is above --max-diff %" PRId64, params->path,
                totals->largest, params->max_diff);
}

static double cpu_cost(const Stage *stage) {
    return 7;
}

const Op compare_op = {
    .name = "compare",
    .summary = "Print how two images differ: pixels, largest difference, PSNR and SSIM",
    .details =
        "Equal images have a PSNR of inf; those under 11 pixels a side an SSIM of nan. JSON has null for both.",
    .examples = "gpuimg compare in.pgm in.pgm --max-diff 0\n"
                "gpuimg gamma 1.1 then compare in.ppm --json in.ppm",
    .kind = OP_REDUCTION,
    .options = options,
    .params_size = sizeof(CompareParams),
    .defaults = &defaults,
    .operand_path = operand_path,
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(compare),
    .cpu_cost = cpu_cost,
    .merge = merge,
    .report = report,
    .judge = judge,
};
