#pragma once

#include "ops/core/method.h"
#include "ops/core/op.h"

typedef struct {
    bool top_bottom, left_right;
    Method method;
} ReflectParams;

extern const Op reflect_op;
