#include "cli/magick/words/tone.h"

#include <math.h>
#include <string.h>

#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/gray.h"
#include "ops/color/levels.h"
#include "ops/color/lookup.h"
#include "ops/color/saturate.h"
#include "ops/color/threshold.h"
#include "ops/color/tone.h"
#include "ops/color/transparent.h"
#include "ops/engine/planner.h"
#include "ops/measure/histogram.h"

/* ImageMagick's curves change alpha too, unless -channel leaves it out. Here they do so for a channel of data.
 */
static Status add_curve(Plan *plan, const Action *action, Step step, Error *error) {
    bool was_data = plan->shape.last_is_data;
    plan->shape.last_is_data |= has_alpha(&plan->shape) && action->style.channels != CHANNELS_OF_COLOR;
    TRY(plan_add(plan, step, error));
    plan->shape.last_is_data = was_data;
    return STATUS_OK;
}

static Status plan_negate(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action, (Step){&invert_op}, error);
}

static Status check_gamma(const Action *action, Error *error) {
    return action->numbers.at[0] > 0 ? STATUS_OK : FAIL_USAGE(error, "the gamma must be above 0");
}

static Status plan_gamma(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action, (Step){&gamma_op, &action->numbers.at[0]}, error);
}

/* A '!' anywhere turns -level into +level. */
static Status parse_level(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    char numbers[LONGEST_VALUE + 1];
    action->choice = option->name[0] == '+' || strchr(text, '!');
    return parse_numbers(option, copy_without(text, "!", numbers) ? numbers : text, &action->numbers, error);
}

static Status check_level(const Action *action, Error *error) {
    return number_or(&action->numbers, 2, 1) > 0 ? STATUS_OK : FAIL_USAGE(error, "the gamma must be above 0");
}

static Status plan_level(Plan *plan, const Action *action, Error *error) {
    const Numbers *numbers = &action->numbers;
    double black = as_percent(numbers, 0), white = numbers->has[1] ? as_percent(numbers, 1) : 100 - black;
    LevelsParams levels = {
        {black, true}, {white, true}, number_or(numbers, 2, 1), .is_inverse = action->choice};
    return add_curve(plan, action, (Step){&levels_op, &levels}, error);
}

static Status plan_auto_level(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action, (Step){&levels_op, &(LevelsParams){.gamma = 1, .is_auto = true}}, error);
}

static Status check_modulate(const Action *action, Error *error) {
    if (number_or(&action->numbers, 2, 100) != 100)
        return FAIL_USAGE(error, "gpuimg does not support a change of hue");
    for (int i = 0; i < 2; i++)
        if (action->numbers.at[i] < 0 || action->numbers.at[i] > 10000)
            return FAIL_USAGE(error, "expected percentages from 0 to 10000");
    return STATUS_OK;
}

static Status plan_modulate(Plan *plan, const Action *action, Error *error) {
    SaturateParams params = {number_or(&action->numbers, 1, 100), number_or(&action->numbers, 0, 100)};
    return plan_add(plan, (Step){&saturate_op, &params}, error);
}

static Status plan_brightness(Plan *plan, const Action *action, Error *error) {
    return add_curve(plan, action,
                     (Step){&brighten_op, &(BrightenParams){action->numbers.at[0], action->numbers.at[1]}},
                     error);
}

/* ImageMagick does not round a colour's intensity to the image's depth. */
static Status plan_intensity(Plan *plan, Error *error) {
    if (color_channels(&plan->shape) == 1) return STATUS_OK;
    TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){MAX_MAXVAL}}, error));
    return plan_add(plan, (Step){&gray_op, &(GrayParams){LUMA_REC709}}, error);
}

/* Without -channel, every channel follows the intensity, so black becomes transparent where there is alpha. */
static Status plan_threshold(Plan *plan, const Action *action, Error *error) {
    ThresholdParams params = {{THRESHOLD_PERCENT, fmin(fmax(as_percent(&action->numbers, 0), 0), 100)},
                              .k = NAN};
    if (action->style.channels != CHANNELS_TOGETHER)
        return add_curve(plan, action, (Step){&threshold_op, &params}, error);
    bool alpha = has_alpha(&plan->shape);
    TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    TRY(plan_intensity(plan, error));
    TRY(plan_add(plan, (Step){&threshold_op, &params}, error));
    TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){alpha ? UINT8_MAX : 1}}, error));
    return alpha ? plan_add(plan, (Step){&transparent_op, &(TransparentParams){.color.given = true}}, error)
                 : STATUS_OK;
}

static Status check_together(const Action *action, Error *error) {
    if (action->style.channels == CHANNELS_TOGETHER) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg supports it only for all channels together; put +channel before it");
}

static Status expand_survey(Plan *plan, const Step *step, Error *error) {
    plan->shape.last_is_data = false;
    TRY(plan_intensity(plan, error));
    return plan_add(plan, (Step){&histogram_op}, error);
}

/* -normalize and -equalize take one curve for all channels from the histogram of the intensity. */
static const Op intensity_histogram_op = {.name = "histogram", .kind = OP_REDUCTION, .expand = expand_survey};

static Status learn_stretch(Stage *stage, Stage *survey, Error *error) {
    const int64_t top = survey->in.maxval, *up_to = histogram_cumulate_colors(survey);
    double total = (double)up_to[top];
    int64_t black = 0, white = top;
    while ((double)up_to[black] <= .02 * total)
        black++;
    while (white > 0 && total - (double)up_to[white - 1] <= .01 * total)
        white--;
    if (black == white) black = 0, white = top;
    LevelsParams levels = {
        {100. * (double)black / (double)top, true}, {100. * (double)white / (double)top, true}, 1};
    return stage_become(stage, &levels_op, &levels, error);
}

static Status plan_normalize(Plan *plan, const Action *action, Error *error) {
    static const Op op = {
        .name = "normalize", .kind = OP_ROWS, .survey = &intensity_histogram_op, .learn = learn_stretch};
    return add_curve(plan, action, (Step){&op}, error);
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

#define CHANNEL_NAMES NAMES("Default", "RGB", "RGBA")
#define NUMBERS(value, most) value, parse_numbers, ARGUMENT(numbers), .max = (most), .effect = MAPS_COLORS
#define LEVELS                                                                                                 \
    "BLACK[,WHITE[,GAMMA]][%]", parse_level, .max = 3, .check = check_level, .plan = plan_level,               \
                                             .effect = MAPS_COLORS

static const Word words[] = {
    {"-negate", .plan = plan_negate, .effect = MOVES_PIXELS,
     .help = "As with the other curves here, alpha changes too unless `-channel RGB` is set."},
    {"-gamma", NUMBERS("G", 3), .check = check_gamma, .plan = plan_gamma,
     .help = "Above 1 brightens. Of three numbers only the first counts, as in ImageMagick 7."},
    {"-level", LEVELS, .help = "Without `%`, white is 65535 at any depth."},
    {"+level", LEVELS, .help = "The reverse: black and white become those levels. So does `-level` with `!`."},
    {"-auto-level", .check = check_together, .plan = plan_auto_level, .effect = MAPS_COLORS,
     .help = "Stretches from the least sample to the greatest."},
    {"-normalize", .check = check_together, .plan = plan_normalize, .effect = MAPS_COLORS,
     .help = "Stretches, clipping 2% of the pixels to black and 1% to white."},
    {"-equalize", .check = check_together, .plan = plan_equalize, .effect = MAPS_COLORS,
     .help = "Flattens the histogram of the intensity."},
    {"-modulate", NUMBERS("BRIGHTNESS[,SATURATION]", 3), .check = check_modulate, .plan = plan_modulate,
     .help = "In percent. A third number, the hue, must be 100."},
    {"-brightness-contrast", NUMBERS("B[xC]", 2), .plan = plan_brightness, .help = "Each from -100 to 100."},
    {"-threshold", "LEVEL[%]", parse_numbers, ARGUMENT(numbers), .max = 1, .plan = plan_threshold,
     .help = "White where the intensity is above the level, and black elsewhere."},
    {"-channel", "NAME", parse_choice, SETTING(channels), .choices = CHANNEL_NAMES,
     .help = "The channels that the operators of this table change."},
    {"+channel", NULL, parse_choice, SETTING(channels), .choices = CHANNEL_NAMES, .implied = "Default"},
    {0},
};

const WordGroup tone_words = {"Tone", words};
