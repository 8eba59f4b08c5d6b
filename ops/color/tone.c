#include "ops/color/tone.h"

#include <math.h>

#include "ops/color/lookup.h"
#include "ops/measure/histogram.h"

static uint32_t invert(const Stage *stage, uint32_t value) {
    return stage->in.maxval - value;
}

static Status plan_invert(Stage *stage, Error *error) {
    return stage_become_lookup(stage, invert, NULL, error);
}

const Op invert_op = {
    .name = "invert",
    .summary = "Make a negative",
    .examples = "gpuimg invert in.ppm out.ppm",
    .kind = OP_ROWS,
    .plan = plan_invert,
};

static const Option gamma_options[] = {
    {.value = "G", .parse = parse_real, .min = .001, .max = 1000, .help = "above 1 brightens, below 1 darkens"},
    {0},
};

static uint32_t apply_gamma(const Stage *stage, uint32_t value) {
    double white = stage->in.maxval;
    return (uint32_t)(white * pow(value / white, 1 / *(const double *)stage->params) + .5);
}

static Status plan_gamma(Stage *stage, Error *error) {
    return stage_become_lookup(stage, apply_gamma, NULL, error);
}

const Op gamma_op = {
    .name = "gamma",
    .summary = "Raise the samples to the power 1/G",
    .examples = "gpuimg gamma 2.2 in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = gamma_options,
    .params_size = sizeof(double),
    .plan = plan_gamma,
};

typedef struct {
    uint32_t black, white;
} Stretch;

static uint32_t stretch(const Stage *stage, uint32_t value) {
    const Stretch *ends = stage->params;
    return rescale_sample((uint32_t)clamp64(value, ends->black, ends->white) - ends->black,
                          ends->white - ends->black, stage->in.maxval);
}

static Status learn_stretch(Stage *stage, Stage *survey, Error *error) {
    const int64_t *up_to = histogram_cumulate_colors(survey);
    int64_t total = up_to[stage->in.maxval];
    Stretch ends = {0, stage->in.maxval};
    while (up_to[ends.black] < total * 2 / 100)
        ends.black++;
    while (ends.white > 0 && total - up_to[ends.white - 1] < total / 100)
        ends.white--;
    if (ends.black >= ends.white) {
        ends.black = (uint32_t)min64((ends.black + ends.white) / 2, stage->in.maxval - 1);
        ends.white = ends.black + 1;
    }
    uint32_t darkest = 0;
    while (up_to[darkest] == 0)
        darkest++;
    bool is_flat = up_to[darkest] == total;
    *(Stretch *)stage->params = is_flat ? (Stretch){0, stage->in.maxval} : ends;
    return stage_become_lookup(stage, stretch, NULL, error);
}

const Op normalize_op = {
    .name = "normalize",
    .summary = "Stretch the contrast, clipping 2% to black and 1% to white",
    .details = "All colour channels get the same curve.",
    .examples = "gpuimg normalize in.pgm out.pgm",
    .kind = OP_ROWS,
    .params_size = sizeof(Stretch),
    .survey = &histogram_op,
    .learn = learn_stretch,
};

static uint32_t equalize(const Stage *stage, uint32_t value) {
    const int64_t *up_to = *(const int64_t **)stage->params;
    int64_t range = up_to[stage->in.maxval] - up_to[0];
    return range == 0 ? value : (uint32_t)(((up_to[value] - up_to[0]) * stage->in.maxval + range / 2) / range);
}

static Status learn_distribution(Stage *stage, Stage *survey, Error *error) {
    *(const int64_t **)stage->params = histogram_cumulate_colors(survey);
    return stage_become_lookup(stage, equalize, NULL, error);
}

const Op equalize_op = {
    .name = "equalize",
    .summary = "Flatten the histogram",
    .details = "All colour channels get the same curve.",
    .examples = "gpuimg equalize in.pgm out.pgm",
    .kind = OP_ROWS,
    .params_size = sizeof(const int64_t *),
    .survey = &histogram_op,
    .learn = learn_distribution,
};
