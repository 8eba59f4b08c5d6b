#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"
#include "ops/engine/method.h"
#include "ops/engine/op.h"

typedef struct {
    Size size;
    int64_t value; /* -1 unless given */
    Color color;
    int64_t maxval;
    Method method;
    Pixel pixel; /* planned */
} InitParams;

extern const Op init_op;
