#include "ops/geometry/rotate.h"

#include "ops/geometry/reflect.h"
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

const Op orient_op = {.name = "orient", .kind = OP_ROWS, .params_size = sizeof(int), .plan = plan_orient};

static const char *const angles[] = {"0", "90", "180", "270", NULL};

static const Option options[] = {
    {.value = "90|180|270", .parse = parse_choice, .choices = angles, .help = "degrees, clockwise"},
    {0},
};

static Status plan_rotate(Stage *stage, Error *error) {
    static const int orientations[] = {1, 6, 3, 8};
    return become_oriented(stage, orientations[*(const int *)stage->params], error);
}

const Op rotate_op = {
    .name = "rotate",
    .summary = "Turn clockwise by quarter turns",
    .examples = "gpuimg rotate 90 in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(int),
    .plan = plan_rotate,
};
