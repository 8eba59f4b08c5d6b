/* erode and dilate: the least or the greatest sample of a square. */
#pragma once

#include "ops/engine/op.h"

typedef struct {
    int64_t radius;
    bool greatest;
} MorphologyParams;

extern const Op erode_op, dilate_op;

/* The op that both hand their work to. */
extern const Op morphology_op;

/* Repeated edges add no new value, so a window need not reach past the far end of a side. */
SHARED_FN int64_t useful_radius(int64_t radius, int64_t side) {
    return min64(radius, side - 1);
}
