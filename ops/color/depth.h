#pragma once

#include "ops/engine/op.h"

typedef struct {
    int64_t maxval;
} DepthParams;

extern const Op depth_op;
