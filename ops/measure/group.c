#include "ops/engine/op_group.h"
#include "ops/measure/compare.h"
#include "ops/measure/histogram.h"
#include "ops/measure/info.h"

static const Op *const ops[] = {&info_op, &stats_op, &histogram_op, &compare_op, NULL};

const OpGroup measure_ops = {"Reports", ops};
