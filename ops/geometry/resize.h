#pragma once

#include "ops/engine/op.h"
#include "ops/geometry/resize/fit.h"
#include "ops/geometry/resize/weights.h"

typedef struct {
    Fit fit;
    int filter; /* a Filter */
                /* Optional: the size of the picture where a decoder has scaled it, and rounded its sides up. */
    double extent_across, extent_down;
    int64_t max_taps_across; /* planned */
} ResizeParams;

extern const Op resize_op;

/* The stage's table holds the Taps of each output column, those of each output row, and then the weights. */
SHARED_FN const Taps *column_taps(const void *table) {
    return (const Taps *)table;
}

SHARED_FN const Taps *row_taps(const Stage *stage, const void *table) {
    return column_taps(table) + stage->out.width;
}
