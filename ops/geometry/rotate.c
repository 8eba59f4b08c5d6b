#include "ops/geometry/rotate.h"

#include <math.h>

#include "ops/color/conform.h"
#include "ops/engine/planner.h"
#include "ops/geometry/reflect.h"
#include "ops/geometry/rotate/tilt.h"
#include "ops/geometry/transpose.h"

static Status become_oriented(Stage *stage, int orientation, Error *error) {
    stage->is_identity = orientation < 2 || orientation > 8;
    if (stage->is_identity) return STATUS_OK;
    if (orientation <= 4)
        return stage_become(stage, &reflect_op,
                            &(ReflectParams){.top_bottom = orientation >= 3, .left_right = orientation <= 3},
                            error);
    return stage_become(
        stage, &transpose_op,
        &(TransposeParams){.from_right = orientation >= 7, .upwards = orientation == 6 || orientation == 7},
        error);
}

static Status plan_orient(Stage *stage, Error *error) {
    return become_oriented(stage, *(const int *)stage->params, error);
}

const Op orient_op = {
    .name = "orient", .kind = OP_ROWS, .takes = TAKES_WIDE, .params_size = sizeof(int), .plan = plan_orient};

static const Option options[] = {
    {.value = "DEGREES",
     .parse = parse_real,
     .offset = offsetof(RotateParams, degrees),
     .min = -1e6,
     .max = 1e6,
     .help = "clockwise, with any sign or fraction"},
    {0},
};

static bool is_quarter_turns(const RotateParams *params) {
    return fmod(params->degrees, 90) == 0;
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    if (is_quarter_turns(step->params)) return plan_append(plan, *step, error);
    TRY(check_samples(&(Op){.name = "rotate"}, &plan->shape, error));
    TRY(plan_conform(plan, shape_for_color(plan->shape, plan->background), error));
    return plan_append(plan, *step, error);
}

static Status plan_rotate(Stage *stage, Error *error) {
    static const int orientations[] = {1, 6, 3, 8};
    const RotateParams *params = stage->params;
    if (is_quarter_turns(params))
        return become_oriented(stage, orientations[(int)(params->degrees / 90) & 3], error);
    return stage_become(stage, &tilt_op, &(TiltParams){params->degrees, params->margin}, error);
}

const Op rotate_op = {
    .name = "rotate",
    .summary = "Turn clockwise by any angle",
    .details =
        "Quarter turns move pixels exactly. Other angles are bicubic, on a canvas that grows to hold the\n"
        "image and is filled with --background.",
    .examples = "gpuimg rotate 90 in.ppm out.ppm\n"
                "gpuimg rotate -2.5 --background none in.ppm out.png",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(RotateParams),
    .expand = expand,
    .plan = plan_rotate,
};
