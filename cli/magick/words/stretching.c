#include "cli/magick/words/stretching.h"

#include "cli/magick/images/curves.h"
#include "cli/magick/images/planes.h"
#include "cli/magick/images/stretch.h"
#include "ops/color/levels.h"
#include "ops/color/lookup.h"
#include "ops/measure/histogram.h"

static Status plan_auto_level(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action, (Step){&levels_op, &(LevelsParams){.gamma = 1, .is_auto = true}}, error);
}

static Status plan_stretch(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action, (Step){&stretch_op, &action->numbers}, error);
}

typedef struct {
    const int64_t *up_to; /* for each level of intensity, how many pixels have at most that */
    uint32_t top;         /* the highest level */
} Distribution;

static uint32_t equalized(const Stage *stage, uint32_t value) {
    const Distribution *levels = stage->params;
    const int64_t *up_to = levels->up_to;
    int64_t range = up_to[levels->top] - up_to[0], level = rescale_sample(value, stage->in.maxval, levels->top);
    return range == 0 ? value : (uint32_t)(((up_to[level] - up_to[0]) * stage->in.maxval + range / 2) / range);
}

static Status learn_distribution(Stage *stage, Stage *survey, Error *error) {
    *(Distribution *)stage->params = (Distribution){histogram_cumulate_colors(survey), survey->in.maxval};
    return stage_become_lookup(stage, equalized, NULL, error);
}

static Status plan_equalize(Plan *plan, const Action *action, Error *error) {
    static const Op op = {.name = "equalize",
                          .kind = OP_ROWS,
                          .params_size = sizeof(Distribution),
                          .survey = &intensity_histogram_op,
                          .learn = learn_distribution};
    return add_curve(plan, action, (Step){&op}, error);
}

#define LEARNS(planner) .plan = (planner), .perform = perform_on_planes, .effect = MAPS_COLORS

static const Word words[] = {
    {"-auto-level", LEARNS(plan_auto_level), .help = "Stretches from the least sample to the greatest."},
    {"-contrast-stretch", "BLACK[xWHITE][%]", parse_numbers, ARGUMENT(numbers), .max = 2, LEARNS(plan_stretch),
     .help = "Stretches, clipping that many pixels to black and to white."},
    {"-normalize", NULL, parse_numbers, ARGUMENT(numbers), .max = 2, .implied = "2%x1%", LEARNS(plan_stretch),
     .help = "The same with `2%x1%`."},
    {"-equalize", LEARNS(plan_equalize), .help = "Flattens the histogram of the intensity."},
    {0},
};

const WordGroup stretching_words = {"Tone, from the histogram", words};
