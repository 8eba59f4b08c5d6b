#include "ops/color/levels.h"

#include <math.h>
#include <strings.h>

#include "ops/color/lookup.h"
#include "ops/core/percent.h"
#include "ops/measure/histogram.h"

static bool scan_mark(const char **text, char mark) {
    if (**text != mark) return false;
    for (++*text; **text == ' ';)
        ++*text;
    return true;
}

static bool scan_point(const char **text, LevelPoint *point) {
    if (!scan_real(text, &point->number) || fabs(point->number) > 1e9) return false;
    point->is_percent = scan_mark(text, '%');
    return true;
}

static Status parse_levels(const Option *option, const char *text, void *field, Error *error) {
    LevelsParams *levels = field;
    *levels =
        (LevelsParams){.gamma = 1, .is_auto = strcasecmp(text, "auto") == 0, .is_inverse = levels->is_inverse};
    if (levels->is_auto) return STATUS_OK;
    if (scan_point(&text, &levels->black) && scan_mark(&text, ',') && scan_point(&text, &levels->white) &&
        (!scan_mark(&text, ',') || scan_real(&text, &levels->gamma)) && !*text && levels->gamma > 0)
        return STATUS_OK;
    return FAIL_USAGE(
        error, "expected LO,HI or LO,HI,GAMMA with GAMMA above 0, such as 16,235 or 10%%,90%%,1.2; or auto");
}

static const Option levels_options[] = {
    {.value = "LO,HI[,GAMMA]|auto",
     .parse = parse_levels,
     .help = "the samples that become black and white, as values or percentages;\n"
             "auto takes the image's least and greatest"},
    {"inverse", .offset = offsetof(LevelsParams, is_inverse),
     .help = "squeeze black..white into LO..HI instead"},
    {0},
};

static double sample_at(LevelPoint point, const Shape *shape) {
    return point.is_percent ? point.number * shape->maxval / 100 : point.number;
}

static uint32_t apply_levels(const Stage *stage, uint32_t value) {
    const LevelsParams *levels = stage->params;
    double black = sample_at(levels->black, &stage->in), white = sample_at(levels->white, &stage->in);
    double top = stage->in.maxval;
    if (levels->is_inverse)
        return (uint32_t)(fmin(fmax(black + (white - black) * pow(value / top, levels->gamma), 0), top) + .5);
    double share = black == white ? value > black : fmin(fmax((value - black) / (white - black), 0), 1);
    return (uint32_t)(top * pow(share, 1 / levels->gamma) + .5);
}

/* A flat image stays as it is. */
static Status learn_extremes(Stage *stage, Stage *survey, Error *error) {
    const int64_t *up_to = histogram_cumulate_colors(survey);
    uint32_t least = 0, greatest = 0;
    while (up_to[least] == 0)
        least++;
    while (up_to[greatest] < up_to[stage->in.maxval])
        greatest++;
    LevelsParams *levels = stage->params;
    levels->black = (LevelPoint){least < greatest ? least : 0};
    levels->white = (LevelPoint){least < greatest ? greatest : stage->in.maxval};
    return stage_become_lookup(stage, apply_levels, NULL, error);
}

static const Op auto_levels_op = {
    .name = "auto-levels",
    .kind = OP_ROWS,
    .params_size = sizeof(LevelsParams),
    .survey = &histogram_op,
    .learn = learn_extremes,
};

static Status plan_levels(Stage *stage, Error *error) {
    const LevelsParams *levels = stage->params;
    if (levels->is_auto) return stage_become(stage, &auto_levels_op, levels, error);
    return stage_become_lookup(stage, apply_levels, NULL, error);
}

const Op levels_op = {
    .name = "levels",
    .summary = "Stretch LO..HI to black..white",
    .details = "A GAMMA above 1 brightens the tones between them. All colour channels get the same curve.",
    .examples = "gpuimg levels 10%,90%,1.2 in.ppm out.ppm\n"
                "gpuimg levels auto in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = levels_options,
    .params_size = sizeof(LevelsParams),
    .plan = plan_levels,
};

static const Option brighten_options[] = {
    {.value = "P%",
     .parse = parse_percentage,
     .offset = offsetof(BrightenParams, brightness),
     .min = -100,
     .max = 100,
     .help = "the share of white that is added to each sample; below 0 darkens"},
    {"contrast", 0, "P%", parse_percentage, offsetof(BrightenParams, contrast), -100, 100,
     .help = "from -100%, flat gray, to 100%, black and white (default 0%)"},
    {0},
};

static uint32_t brighten(const Stage *stage, uint32_t value) {
    const BrightenParams *params = stage->params;
    double white = stage->in.maxval, contrast = params->contrast / 100;
    double slope = contrast < 0 ? 1 + contrast : 1 / fmax(1 - contrast, 1e-12);
    double result = (value + white * params->brightness / 100 - white / 2) * slope + white / 2;
    return (uint32_t)(fmin(fmax(result, 0), white) + .5);
}

static Status plan_brighten(Stage *stage, Error *error) {
    return stage_become_lookup(stage, brighten, NULL, error);
}

const Op brighten_op = {
    .name = "brighten",
    .summary = "Shift the brightness, and change the contrast about middle gray",
    .examples = "gpuimg brighten 10% --contrast 20% in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = brighten_options,
    .params_size = sizeof(BrightenParams),
    .plan = plan_brighten,
};
