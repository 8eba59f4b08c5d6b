#pragma once

#include "ops/core/geometry.h"
#include "ops/core/method.h"
#include "ops/core/op.h"

typedef struct {
    Size factors;
    Method method;
} EnlargeParams;

extern const Op enlarge_op;
