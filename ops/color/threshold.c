#include "ops/color/threshold.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "ops/color/lookup.h"
#include "ops/filter/sauvola.h"
#include "ops/measure/histogram.h"

static Status parse_level(const Option *option, const char *text, void *field, Error *error) {
    Level *level = field;
    const char *after_whole = text, *after_real = text;
    int64_t value = 0;
    double percent = 0;
    if (strcasecmp(text, "sauvola") == 0)
        *level = (Level){THRESHOLD_SAUVOLA};
    else if (strcasecmp(text, "otsu") == 0)
        *level = (Level){THRESHOLD_OTSU};
    else if (scan_whole_number(&after_whole, &value) && !*after_whole)
        *level = (Level){THRESHOLD_VALUE, (double)value};
    else if (scan_real(&after_real, &percent) && strcmp(after_real, "%") == 0 && percent >= 0 && percent <= 100)
        *level = (Level){THRESHOLD_PERCENT, percent};
    else
        return FAIL_USAGE(error, "expected a whole number, a percentage from 0%% to 100%%, otsu or sauvola");
    return STATUS_OK;
}

static const Option options[] = {
    {.value = "V|P%|otsu|sauvola",
     .parse = parse_level,
     .offset = offsetof(ThresholdParams, level),
     .help = "a sample value, a percentage of the maxval, or a way to find the level"},
    {.name = "window",
     .value = "N",
     .parse = parse_integer,
     .offset = offsetof(ThresholdParams, window),
     .min = 1,
     .max = SAUVOLA_MAX_WINDOW,
     .help = "for sauvola: the side of the square, an odd number (default 15)"},
    {.name = "k",
     .value = "K",
     .parse = parse_real,
     .offset = offsetof(ThresholdParams, k),
     .min = -10,
     .max = 10,
     .help = "for sauvola: how far below the mean a flat area's level lies (default 0.2)"},
    {0},
};

static Status check(const void *untyped, Error *error) {
    const ThresholdParams *params = untyped;
    if (params->level.kind != THRESHOLD_SAUVOLA && (params->window || !isnan(params->k)))
        return FAIL_USAGE(error, "--%s applies only to threshold sauvola", params->window ? "window" : "k");
    if (params->window && params->window % 2 == 0)
        return FAIL_USAGE(error, "--window must be odd; try %d", (int)params->window + 1);
    return STATUS_OK;
}

static uint32_t black_or_white(const Stage *stage, uint32_t value) {
    Level level = ((const ThresholdParams *)stage->params)->level;
    uint32_t maxval = stage->in.maxval;
    /* One rounding, the same as P's, so a sample that is exactly P% of the maxval compares equal. */
    double measure = level.kind == THRESHOLD_PERCENT ? 100.0 * value / maxval : value;
    return measure > level.number ? maxval : 0;
}

/* The level with the most variance between the two classes; in a flat image, its value. */
static Status learn_otsu(Stage *stage, Stage *survey, Error *error) {
    const int64_t *up_to = histogram_cumulate_colors(survey);
    uint32_t maxval = stage->in.maxval;
    double total = 0, dark_total = 0, best = -1;
    for (uint32_t value = 1; value <= maxval; value++)
        total += (double)(up_to[value] - up_to[value - 1]) * value;
    for (uint32_t value = 0; value <= maxval; value++) {
        double dark = (double)up_to[value], light = (double)(up_to[maxval] - up_to[value]);
        if (value > 0) dark_total += (double)(up_to[value] - up_to[value - 1]) * value;
        if (dark == 0) continue;
        double gap = light > 0 ? dark_total / dark - (total - dark_total) / light : 0,
               between = dark * light * (gap * gap);
        if (between > best) best = between, ((ThresholdParams *)stage->params)->level.number = value;
    }
    return stage_become_lookup(stage, black_or_white, NULL, error);
}

static const Op otsu_op = {
    .name = "otsu",
    .kind = OP_ROWS,
    .params_size = sizeof(ThresholdParams),
    .survey = &histogram_op,
    .learn = learn_otsu,
};

static Status plan(Stage *stage, Error *error) {
    const ThresholdParams *params = stage->params;
    if (params->level.kind == THRESHOLD_OTSU) return stage_become(stage, &otsu_op, params, error);
    if (params->level.kind == THRESHOLD_SAUVOLA) {
        SauvolaParams sauvola = {params->window ? params->window : 15, isnan(params->k) ? 0.2 : params->k};
        return stage_become(stage, &sauvola_op, &sauvola, error);
    }
    if (params->level.kind == THRESHOLD_VALUE && params->level.number > stage->in.maxval)
        return FAIL(error, "threshold %.0f is above the maxval, %u; a percentage such as 50%% suits any image",
                    params->level.number, stage->in.maxval);
    return stage_become_lookup(stage, black_or_white, NULL, error);
}

const Op threshold_op = {
    .name = "threshold",
    .summary = "Make samples above a level white, and the rest black",
    .details = "Each colour sample is compared by itself; alpha is left alone.\n"
               "otsu takes the one level that best splits the histogram of all colour samples.\n"
               "sauvola suits unevenly lit pages. Its level is m (1 + K (2s / maxval - 1)), where m and s are\n"
               "the mean and the deviation of the square around the pixel. Edges are mirrored.",
    .examples = "gpuimg threshold 50% in.pgm out.pbm\n"
                "gpuimg gray then threshold sauvola --window 31 in.ppm out.pbm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ThresholdParams),
    .defaults = &(const ThresholdParams){.k = NAN},
    .check = check,
    .plan = plan,
};
