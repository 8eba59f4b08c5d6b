#pragma once

#include "ops/core/geometry.h"
#include "ops/core/op.h"

/* Its parameters are a Rectangle. */
extern const Op crop_op;
