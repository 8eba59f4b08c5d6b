#include "ops/engine/op_group.h"
#include "ops/objects/label.h"
#include "ops/objects/regions.h"

static const Op *const ops[] = {&label_op, &regions_op, NULL};

const OpGroup object_ops = {"Objects", ops};
