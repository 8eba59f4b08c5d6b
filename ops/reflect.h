#pragma once

#include "ops/core/op.h"

typedef struct {
    bool top_bottom, left_right;
} ReflectParams;

extern const Op reflect_op;
