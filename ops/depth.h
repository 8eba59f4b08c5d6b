#pragma once

#include "ops/core/op.h"

typedef struct {
    int64_t maxval;
} DepthParams;

extern const Op depth_op;
