#include "ops/engine/op_group.h"
#include "ops/filter/blur.h"
#include "ops/filter/convolve.h"
#include "ops/filter/median.h"
#include "ops/filter/morphology.h"
#include "ops/filter/sobel.h"

static const Op *const ops[] = {&blur_op,   &sharpen_op,  &median_op, &erode_op,
                                &dilate_op, &convolve_op, &sobel_op,  NULL};

const OpGroup filter_ops = {"Filters", ops};
