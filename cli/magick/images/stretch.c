#include "cli/magick/images/stretch.h"

#include <math.h>

#include "cli/magick/images/curves.h"
#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/levels.h"
#include "ops/engine/planner.h"
#include "ops/measure/histogram.h"

static Status expand_survey(Plan *plan, const Step *step, Error *error) {
    plan->shape.last_is_data = false;
    TRY(plan_intensity(plan, error));
    return plan_add(plan, (Step){&histogram_op}, error);
}

const Op intensity_histogram_op = {.name = "histogram", .kind = OP_REDUCTION, .expand = expand_survey};

/* The pixels to clip to black and to white. */
static double clipped(const Numbers *given, int index, double total) {
    double number = number_or(given, index, given->at[0]);
    return fmin(fmax(given->is_percent ? number * total / 100 : number, 0), total - 1);
}

static Status learn_stretch(Stage *stage, Stage *survey, Error *error) {
    const int64_t top = survey->in.maxval, *up_to = histogram_cumulate_colors(survey);
    double total = (double)up_to[top];
    int64_t black = 0, white = top;
    while ((double)up_to[black] <= clipped(stage->params, 0, total))
        black++;
    while (white > 0 && total - (double)up_to[white - 1] <= clipped(stage->params, 1, total))
        white--;
    if (black >= white) black = 0, white = top;
    LevelsParams levels = {
        {100. * (double)black / (double)top, true}, {100. * (double)white / (double)top, true}, 1};
    return stage_become(stage, &levels_op, &levels, error);
}

const Op stretch_op = {.name = "normalize",
                       .kind = OP_ROWS,
                       .params_size = sizeof(Numbers),
                       .survey = &intensity_histogram_op,
                       .learn = learn_stretch};

Status plan_black_and_white(Plan *plan, Error *error) {
    static const Numbers normalize = {.at = {2, 1}, .has = {true, true}, .is_percent = true};
    TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    TRY(plan_intensity(plan, error));
    if (plan->shape.maxval > 1) TRY(plan_add(plan, (Step){&stretch_op, &normalize}, error));
    return plan_add(plan, (Step){&depth_op, &(DepthParams){1}}, error);
}
