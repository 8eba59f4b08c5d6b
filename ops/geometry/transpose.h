#pragma once

#include "ops/engine/op.h"

/* Output row y is input column y, counted from the right if `from_right`, and read upwards if `upwards`. */
typedef struct {
    bool from_right, upwards;
} TransposeParams;

extern const Op transpose_op;

/* The input column that output row `y` shows. */
SHARED_FN int64_t transposed_column(const Stage *stage, int64_t y) {
    return ((const TransposeParams *)stage->params)->from_right ? stage->in.width - 1 - y : y;
}
