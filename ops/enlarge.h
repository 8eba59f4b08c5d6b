#pragma once

#include "ops/core/geometry.h"
#include "ops/core/op.h"

typedef struct {
    Size factors;
} EnlargeParams;

extern const Op enlarge_op;
