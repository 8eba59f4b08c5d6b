/* sobel, and the arithmetic that every device follows in it. */
#pragma once

#include "ops/engine/op.h"

extern const Op sobel_op;

/* Three samples, one below the other. */
typedef struct {
    float top, middle, bottom;
} SobelColumn;

/* The square of the gradient's magnitude. For 8-bit samples it is exact. The half that is added keeps its root
 * clear of the ties in rounding, so that a root which is off in its last bit gives the same level. */
SHARED_FN float sobel_square(SobelColumn left, SobelColumn middle, SobelColumn right) {
    float across = (right.top + right.bottom + 2 * right.middle) - (left.top + left.bottom + 2 * left.middle);
    float down = (left.bottom - left.top) + (right.bottom - right.top) + 2 * (middle.bottom - middle.top);
    return across * across + .5F + down * down;
}
