#include "ops/arithmetic/arithmetic.h"
#include "ops/arithmetic/cast.h"
#include "ops/arithmetic/project.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&add_op, &subtract_op, &multiply_op, &divide_op, &cast_op, &project_op, NULL};

const OpGroup arithmetic_ops = {"Arithmetic", ops};
