#include "ops/engine/op_group.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/enlarge.h"
#include "ops/geometry/pad.h"
#include "ops/geometry/reflect.h"
#include "ops/geometry/resize.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"
#include "ops/geometry/transpose.h"

static const Op *const ops[] = {&resize_op,  &thumbnail_op, &crop_op,      &pad_op, &enlarge_op,
                                &reflect_op, &rotate_op,    &transpose_op, NULL};

const OpGroup geometry_ops = {"Size and position", ops};
