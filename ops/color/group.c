#include "ops/color/convert.h"
#include "ops/color/depth.h"
#include "ops/color/gray.h"
#include "ops/color/threshold.h"
#include "ops/color/tone.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&convert_op,   &gray_op,     &invert_op,    &gamma_op, &depth_op,
                                &normalize_op, &equalize_op, &threshold_op, NULL};

const OpGroup color_ops = {"Colour and tone", ops};
