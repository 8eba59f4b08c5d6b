#include "cli/magick/commands/compare.h"

#include <math.h>
#include <stdio.h>

#include "cli/magick/commands/convert.h"
#include "cli/magick/images/blend.h"
#include "cli/magick/images/evaluate.h"
#include "ops/color/threshold.h"
#include "ops/engine/planner.h"
#include "ops/measure/compare.h"
#include "ops/measure/compare/diff.h"

/* ImageMagick's figure for equal images. */
#define BEST_PSNR 120.

enum { MARKS_OPACITY = 80 };

typedef struct {
    int metric;
    bool *differs;
} Verdict;

static Status print_figure(const Report *report, void *context, Error *error) {
    const Verdict *verdict = context;
    const Stage *stage = report->stage;
    double white = stage->in.maxval, pixels = (double)stage->in.width * (double)stage->in.height;
    double rmse = compare_figure(stage, METRIC_RMSE) / white;
    /* Each figure is printed on its own scale, and then as a share of that. */
    const struct {
        double share, scale;
    } figures[] = {
        [MEASURE_AE] = {compare_figure(stage, METRIC_DIFFERING) / pixels, pixels},
        [MEASURE_MAE] = {compare_figure(stage, METRIC_MAE) / white, QUANTUM_RANGE},
        [MEASURE_MSE] = {rmse * rmse, QUANTUM_RANGE},
        [MEASURE_RMSE] = {rmse, QUANTUM_RANGE},
        [MEASURE_PAE] = {compare_figure(stage, METRIC_MAX_DIFF) / white, QUANTUM_RANGE},
        [MEASURE_PSNR] = {fmin(compare_figure(stage, METRIC_PSNR) / BEST_PSNR, 1), BEST_PSNR},
    };
    double share = figures[verdict->metric].share;
    fprintf(stderr, "%.6g (%.6g)", share * figures[verdict->metric].scale, share);
    *verdict->differs = verdict->metric == MEASURE_AE ? share > 0 : rmse > 0;
    return STATUS_OK;
}

/* ImageMagick allows the fuzz to both pixels, which doubles its square. */
static CompareParams params_for(const Style *style) {
    return (CompareParams){.max_diff = MAX_MAXVAL,
                           .fuzz = style->fuzz * M_SQRT2,
                           .metric = METRIC_RMSE,
                           .ignores_hidden = true,
                           .takes_any_depth = true};
}

static Status plan_differences(Plan *plan, const Action *action, Error *error) {
    CompareParams params = params_for(&action->style);
    plan->metadata.page = (Rectangle){0};
    TRY(plan_add(plan, (Step){&diff_op, &params, action->overlay}, error));
    if (action->style.compose == BLEND_OVER) return STATUS_OK;
    /* Only the marks are left: red, and white for what was faded. */
    TRY(plan_add(plan, (Step){&threshold_op, &(ThresholdParams){{THRESHOLD_PERCENT, 50}, .k = NAN}}, error));
    return plan_fade(plan, MARKS_OPACITY, error);
}

Status run_compare(Session *session, const Script *script, bool *differs, Error *error) {
    const Action *output = output_action(script);
    int compose = output->style.compose;
    if (compose != BLEND_OVER && compose != BLEND_SRC && compose != COMPOSE_COPY)
        return FAIL_USAGE(error, "gpuimg supports compare with -compose Over or Src");
    TRY(prepare_list(session, script, error));
    ImageList list = current_list(session);
    if (list.count != 2) return FAIL(error, "compare needs two images, and has %d", (int)list.count);
    TRY(hold_images(session, (ImageList){list.at + 1, 1}, error));
    Operand *reference = list.at[1].held;
    bool wants_picture = output->file.kind != NAME_OF_NOTHING;
    if (wants_picture) TRY(hold_image(session, list.at, error));
    CompareParams params = params_for(&output->style);
    Verdict verdict = {output->style.metric, differs};
    TRY(inspect_image(session, list.at, (Step){&compare_op, &params, reference}, print_figure, &verdict,
                      error));
    if (!wants_picture) return STATUS_OK;
    Action differences = {.plan = plan_differences, .style = output->style, .overlay = reference};
    TRY(add_made_action(session, list.at, differences, error));
    TRY(replace_images(session, 1, 1, NULL, 0, error));
    return perform(session, output, error);
}
