#include "ops/engine/op_group.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/enlarge.h"
#include "ops/geometry/extent.h"
#include "ops/geometry/pad.h"
#include "ops/geometry/reflect.h"
#include "ops/geometry/resize.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"
#include "ops/geometry/tile.h"
#include "ops/geometry/transpose.h"
#include "ops/geometry/trim.h"

static const Op *const ops[] = {&resize_op, &thumbnail_op, &crop_op,   &shave_op,   &trim_op,
                                &tile_op,   &pad_op,       &extent_op, &enlarge_op, &reflect_op,
                                &rotate_op, &transpose_op, NULL};

const OpGroup geometry_ops = {"Size and position", ops};
