#include "ops/engine/op_group.h"
#include "ops/source/init.h"
#include "ops/source/mandel.h"

static const Op *const ops[] = {&mandel_op, &init_op, NULL};

const OpGroup source_ops = {"Make an image", ops};
