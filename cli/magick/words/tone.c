#include "cli/magick/words/tone.h"

#include <math.h>
#include <string.h>

#include "cli/magick/images/curves.h"
#include "cli/magick/images/planes.h"
#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/levels.h"
#include "ops/color/saturate.h"
#include "ops/color/threshold.h"
#include "ops/color/tone.h"
#include "ops/color/transparent.h"
#include "ops/engine/planner.h"

static Status plan_negate(Plan *plan, const Action *action, Error *error) {
    /* ImageMagick writes a palette with the alpha that it had, so a negated GIF keeps its clear background. */
    if (plan->metadata.palette_size > 0 && action->style.channels == CHANNELS_TOGETHER)
        return plan_add(plan, (Step){&invert_op}, error);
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

static Status plan_posterize(Plan *plan, const Action *action, Error *error) {
    DepthParams few = {action->count - 1}, own = {plan->shape.maxval};
    TRY(plan_add(plan, (Step){&depth_op, &few}, error));
    return plan_add(plan, (Step){&depth_op, &own}, error);
}

enum { EVALUATE_MULTIPLY, EVALUATE_DIVIDE, EVALUATE_ADD, EVALUATE_SUBTRACT, EVALUATE_SET };

static Status parse_operand(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_numbers(&(Option){.value = "in 0.5 or 50%", .max = 1}, text, &action->numbers, error));
    bool divides_by_zero = action->choice == EVALUATE_DIVIDE && fabs(action->numbers.at[0]) < 1e-9;
    return divides_by_zero ? FAIL_USAGE(error, "it cannot divide by 0") : STATUS_OK;
}

/* Each is a straight line, given by what becomes of black and white. A percentage is of white, even in a
 * factor. */
static Status plan_evaluate(Plan *plan, const Action *action, Error *error) {
    double percent = as_percent(&action->numbers, 0), factor = percent * QUANTUM_RANGE / 100;
    const double ends[][2] = {[EVALUATE_MULTIPLY] = {0, 100 * factor},
                              [EVALUATE_DIVIDE] = {0, 100 / factor},
                              [EVALUATE_ADD] = {percent, 100 + percent},
                              [EVALUATE_SUBTRACT] = {-percent, 100 - percent},
                              [EVALUATE_SET] = {percent, percent}};
    LevelsParams line = {
        {ends[action->choice][0], true}, {ends[action->choice][1], true}, 1, .is_inverse = true};
    return add_curve(plan, action, (Step){&levels_op, &line}, error);
}

#define NUMBERS(value, most) value, parse_numbers, ARGUMENT(numbers), .max = (most), .effect = MAPS_COLORS
#define LEVELS                                                                                                 \
    "BLACK[,WHITE[,GAMMA]][%]", parse_level, .max = 3, .check = check_level, .plan = plan_level,               \
                                             .perform = perform_curve, .effect = MAPS_COLORS

static const Word words[] = {
    {"-negate", .plan = plan_negate, .perform = perform_curve, .effect = MOVES_PIXELS,
     .help = "As with the other curves here, alpha changes too unless `-channel RGB` is set."},
    {"-gamma", NUMBERS("G", 3), .check = check_gamma, .plan = plan_gamma, .perform = perform_curve,
     .help = "Above 1 brightens. Of three numbers only the first counts, as in ImageMagick 7."},
    {"-level", LEVELS, .help = "Without `%`, white is 65535 at any depth."},
    {"+level", LEVELS, .help = "The reverse: black and white become those levels. So does `-level` with `!`."},
    {"-modulate", NUMBERS("BRIGHTNESS[,SATURATION]", 3), .check = check_modulate, .plan = plan_modulate,
     .help = "In percent. A third number, the hue, must be 100."},
    {"-brightness-contrast", NUMBERS("B[xC]", 2), .plan = plan_brightness, .perform = perform_curve,
     .help = "Each from -100 to 100."},
    {"-threshold", "LEVEL[%]", parse_numbers, ARGUMENT(numbers), .max = 1, .plan = plan_threshold,
     .perform = perform_curve, .help = "White where the intensity is above the level, and black elsewhere."},
    {"-posterize", "LEVELS", parse_integer, ARGUMENT(count), 2, 256, .plan = plan_posterize,
     .perform = perform_filter, .effect = MAPS_COLORS,
     .help = "Rounds each channel to that many levels, without dithering."},
    {"-evaluate", "NAME", parse_choice, ARGUMENT(choice),
     .choices = NAMES("Multiply", "Divide", "Add", "Subtract", "Set"), .second_value = "VALUE[%]",
     .parse_second = parse_operand, .plan = plan_evaluate, .perform = perform_curve, .effect = MAPS_COLORS,
     .help = "On each sample, as in `-channel A -evaluate Multiply 0.5`."},
    {"-channel", "CHANNELS", parse_channel_set, SETTING(channels),
     .help = "Some of the letters RGBA, names as in `Red,Alpha`, All or Default. The filters and the operators "
             "for tone, except `-modulate`, change only those."},
    {"+channel", NULL, parse_channel_set, SETTING(channels), .implied = "Default"},
    {0},
};

const WordGroup tone_words = {"Tone", words};
