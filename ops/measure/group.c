#include "ops/engine/op_group.h"
#include "ops/measure/compare.h"
#include "ops/measure/histogram.h"
#include "ops/measure/info.h"
#include "ops/measure/stats.h"
#include "ops/measure/verify.h"

static const Op *const ops[] = {&info_op, &stats_op, &histogram_op, &compare_op, &verify_op, NULL};

const OpGroup measure_ops = {"Reports", ops};
