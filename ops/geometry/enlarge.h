#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/method.h"
#include "ops/engine/op.h"

typedef struct {
    Size factors;
    Method method;
} EnlargeParams;

extern const Op enlarge_op;
