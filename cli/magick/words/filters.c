#include "cli/magick/words/filters.h"

#include <math.h>

#include "cli/magick/images/planes.h"
#include "ops/engine/planner.h"
#include "ops/filter/blur.h"
#include "ops/filter/median.h"

enum { MAX_SIGMA = 1000, MAX_RADIUS = 4 * MAX_SIGMA };

static Status check_gaussian(const Action *action, Error *error) {
    const double *at = action->numbers.at;
    if (at[0] >= 0 && at[0] <= MAX_RADIUS && at[1] >= 0 && (at[1] <= MAX_SIGMA || at[0] > 0) && at[2] >= 0 &&
        at[3] >= 0)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected a radius up to %d, a sigma up to %d, and nothing below 0", MAX_RADIUS,
                      MAX_SIGMA);
}

/* A huge sigma with a radius, as in 5x65535, is the usual way to ask for a box. */
static BlurParams gaussian_of(const Action *action) {
    return (BlurParams){fmin(number_or(&action->numbers, 1, 1), MAX_SIGMA),
                        .radius = (int)ceil(action->numbers.at[0])};
}

static Status plan_gaussian(Plan *plan, const Op *op, BlurParams params, Error *error) {
    return params.sigma < .1 ? STATUS_OK : plan_add(plan, (Step){op, &params}, error);
}

static Status plan_blur(Plan *plan, const Action *action, Error *error) {
    return plan_gaussian(plan, &blur_op, gaussian_of(action), error);
}

/* ImageMagick's kernel is the negated Gaussian with twice its sum in the centre. That is an unsharp mask whose
 * amount follows from the Gaussian's own central weight. */
static Status plan_sharpen(Plan *plan, const Action *action, Error *error) {
    BlurParams params = gaussian_of(action);
    double sum = 1;
    for (int x = 1; x <= (params.radius ? params.radius : (int)(4 * params.sigma + 1)); x++)
        sum += 2 * exp(-x * x / (2 * params.sigma * params.sigma));
    params.amount = 1 / (1 + 1 / (sum * sum));
    return plan_gaussian(plan, &sharpen_op, params, error);
}

/* The threshold is a share of white, and is compared with twice the difference. */
static Status plan_unsharp(Plan *plan, const Action *action, Error *error) {
    BlurParams params = gaussian_of(action);
    params.amount = number_or(&action->numbers, 2, 1);
    params.threshold = (SharpenThreshold){number_or(&action->numbers, 3, .05) * 100 / 2, true};
    return params.amount == 0 ? STATUS_OK : plan_gaussian(plan, &sharpen_op, params, error);
}

static Size median_window(const Action *action) {
    const Numbers *sides = &action->numbers;
    return (Size){max64((int64_t)sides->at[0], 1), max64((int64_t)number_or(sides, 1, sides->at[0]), 1)};
}

static Status check_median(const Action *action, Error *error) {
    if (action->numbers.at[0] < 0 || action->numbers.at[1] < 0)
        return FAIL_USAGE(error, "expected nothing below 0");
    return check_median_window(median_window(action), error);
}

static Status plan_median(Plan *plan, const Action *action, Error *error) {
    return plan_add(plan, (Step){&median_op, &(MedianParams){median_window(action)}}, error);
}

#define GAUSSIAN(value, most)                                                                                  \
    value, parse_numbers, ARGUMENT(numbers), .max = (most), .check = check_gaussian, .perform = perform_filter

static const Word words[] = {
    {"-blur", GAUSSIAN("RADIUS[xSIGMA]", 2), .plan = plan_blur,
     .help = "A radius of 0 follows from the sigma."},
    {"-gaussian-blur", GAUSSIAN("RADIUS[xSIGMA]", 2), .plan = plan_blur},
    {"-sharpen", GAUSSIAN("RADIUS[xSIGMA]", 2), .plan = plan_sharpen, .help = "With the same Gaussian."},
    {"-unsharp", GAUSSIAN("RADIUS[xSIGMA[+GAIN[+THRESHOLD]]]", 4), .plan = plan_unsharp,
     .help = "The gain is 1 and the threshold 0.05 by default."},
    {"-median", "W[xH]", parse_numbers, ARGUMENT(numbers), .max = 2, .check = check_median, .plan = plan_median,
     .perform = perform_filter, .help = "Any but a square with an odd side may have 4096 pixels."},
    {0},
};

const WordGroup filter_words = {"Filters", words};
