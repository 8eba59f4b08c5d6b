#pragma once

#include "ops/engine/method.h"
#include "ops/engine/op.h"

typedef struct {
    bool top_bottom, left_right;
    Method method;
} ReflectParams;

extern const Op reflect_op;
