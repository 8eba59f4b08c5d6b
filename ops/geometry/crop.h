#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

/* Its parameters are a Rectangle. */
extern const Op crop_op;
