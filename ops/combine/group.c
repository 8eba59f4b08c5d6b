#include "ops/combine/append.h"
#include "ops/combine/composite.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&composite_op, &append_op, NULL};

const OpGroup combine_ops = {"Several images", ops};
