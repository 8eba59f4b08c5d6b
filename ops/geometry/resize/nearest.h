/* The stage of resize that copies one input pixel to each output pixel. */
#pragma once

#include "ops/geometry/resize/resample.h"

/* Its parameters are a ResampleParams. */
extern const Op nearest_op;

/* This many zeros follow the columns, for kernels that read on past a row's end. */
enum { PICK_MARGIN = 16 };

/* The stage's table holds the byte of an input row at which each output column starts, and then the input row
 * of each output row. */
SHARED_FN const int32_t *picked_rows(const Stage *stage, const void *table) {
    return (const int32_t *)table + stage->out.width + PICK_MARGIN;
}
