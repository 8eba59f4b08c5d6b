/* Joins all images in one row or one column. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    bool across, down; /* exactly one is set */
    Gravity gravity;
    int64_t gap;
} AppendParams;

extern const Op append_op;
