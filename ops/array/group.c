#include "ops/array/compact.h"
#include "ops/array/scan.h"
#include "ops/array/sort.h"
#include "ops/array/sum.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&sum_op, &scan_op, &compact_op, &sort_op, NULL};

const OpGroup array_ops = {"Arrays", ops};
