#include "ops/filter/blur.h"

#include <math.h>

#include "ops/filter/blur_band.h"
#include "ops/filter/chain.h"

/* A radius far beyond sigma gives smaller weights, which would underflow sooner on one device than on another.
 */
static const double MIN_WEIGHT = 1e-15;

#define SIGMA_OPTION                                                                                           \
    {                                                                                                          \
        .value = "SIGMA", .parse = parse_real, .offset = offsetof(BlurParams, sigma), .max = 1000,             \
        .help = "the Gaussian's standard deviation in pixels, from 0 to 1000"                                  \
    }

#define RADIUS_OPTION                                                                                          \
    {                                                                                                          \
        "radius", 0, "R", parse_integer, offsetof(BlurParams, radius), 1, 4000,                                \
            .help = "cut the Gaussian off R pixels from its middle (default 4 SIGMA)"                          \
    }

static const Option blur_options[] = {SIGMA_OPTION, RADIUS_OPTION, {0}};

static Status parse_threshold(const Option *option, const char *text, void *field, Error *error) {
    SharpenThreshold *threshold = field;
    if (scan_real(&text, &threshold->value)) {
        threshold->is_percent = strcmp(text, "%") == 0;
        if (threshold->value >= 0 && threshold->value <= (threshold->is_percent ? 100 : MAX_MAXVAL) &&
            (threshold->is_percent || !*text))
            return STATUS_OK;
    }
    return FAIL_USAGE(error, "expected a number of levels such as 4, or a percentage such as 2%%");
}

static const Option sharpen_options[] = {
    SIGMA_OPTION,
    RADIUS_OPTION,
    {.name = "amount",
     .value = "A",
     .parse = parse_real,
     .offset = offsetof(BlurParams, amount),
     .max = 10,
     .help = "the strength, from 0 to 10 (default 1)"},
    {"threshold", 0, "V|P%", parse_threshold, offsetof(BlurParams, threshold),
     .help = "leave alone detail that is fainter than this, such as noise (default 0)"},
    {0},
};

static double gaussian(int distance, double sigma) {
    return exp(-.5 * distance * distance / (sigma * sigma));
}

static Status plan_blur(Stage *stage, Error *error) {
    BlurParams *params = stage->params;
    if (params->radius == 0) params->radius = (int64_t)floor(4 * params->sigma + .5);
    int radius = (int)params->radius;
    stage->is_identity = radius == 0 || params->sigma == 0;
    if (stage->is_identity) return STATUS_OK;
    params->threshold_levels =
        (float)(params->threshold.value * (params->threshold.is_percent ? stage->in.maxval / 100. : 1));

    int last_chunk = 2 * radius / CHUNK_TAPS * CHUNK_TAPS;
    params->taps = last_chunk + 1 + (int)round_up(2 * radius - last_chunk, TAP_STEP);
    TRY(stage_allocate_table(stage, params->taps * (int64_t)sizeof(float), error));
    float *weights = stage->table;
    double total = 0;
    for (int distance = -radius; distance <= radius; distance++)
        total += gaussian(distance, params->sigma);
    for (int distance = -radius; distance <= radius; distance++) {
        double weight = gaussian(distance, params->sigma) / total;
        weights[radius + distance] = weight < MIN_WEIGHT ? 0 : (float)weight;
    }
    return STATUS_OK;
}

static Status plan_sharpen(Stage *stage, Error *error) {
    const BlurParams *params = stage->params;
    stage->is_identity = (float)params->amount == 0;
    return stage->is_identity ? STATUS_OK : stage_become(stage, &blur_op, params, error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, ((const BlurParams *)stage->params)->radius);
}

static double cpu_cost(const Stage *stage) {
    return (.5 + .06 * (double)((const BlurParams *)stage->params)->radius) * (has_alpha(&stage->in) ? 1.5 : 1);
}

const Op blur_op = {
    .name = "blur",
    .summary = "Gaussian blur",
    .details = "The kernel reaches 4 SIGMA each way, and the image's edges are repeated.\n"
               "Colour is weighted by alpha, so transparent pixels lend none to their neighbours.",
    .examples = "gpuimg blur 2 in.ppm soft.ppm\n"
                "gpuimg blur 0.8 in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = blur_options,
    .params_size = sizeof(BlurParams),
    .expand = plan_chained_filter,
    .plan = plan_blur,
    .needs = needs,
    .cpu = SIMD_TABLE(blur_band),
    .cpu_cost = cpu_cost,
};

const Op sharpen_op = {
    .name = "sharpen",
    .summary = "Sharpen with an unsharp mask",
    .details = "A sample v becomes v + A (v - b), clipped, where b is its value after blur SIGMA.\n"
               "Alpha is left alone.",
    .examples = "gpuimg sharpen 1 in.ppm crisp.ppm\n"
                "gpuimg sharpen 20 --amount 0.3 in.pgm contrast.pgm",
    .kind = OP_ROWS,
    .options = sharpen_options,
    .params_size = sizeof(BlurParams),
    .defaults = &(const BlurParams){.amount = 1},
    .expand = plan_chained_filter,
    .plan = plan_sharpen,
};
