/* The arithmetic of one pass of resize, for the CPU and the kernels alike. Sums are exact, so their order is
 * free.
 *
 * With alpha, a pass weighs each colour by its alpha and divides by the sum of those weights before it rounds.
 * Nothing premultiplied is ever rounded, so faint pixels keep their colour. */
#pragma once

#include "ops/geometry/resize/weights.h"

/* Taken from a colour so that its product with alpha fits 32 signed bits. */
enum { COLOR_BIAS = 1 << 15 };

SHARED_FN int32_t premultiplied(uint32_t color, uint32_t alpha) {
    return ((int32_t)color - COLOR_BIAS) * (int32_t)alpha;
}

SHARED_FN uint32_t rounded_sample(int64_t sum, uint32_t maxval) {
    int32_t value = (int32_t)((sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS);
    value = value < 0 ? 0 : value;
    return (uint32_t)value < maxval ? (uint32_t)value : maxval;
}

/* The colour for a sum of premultiplied() values. A pixel that comes out transparent is black. */
SHARED_FN uint32_t rounded_color(int64_t sum, int64_t alpha_sum, Taps taps, uint32_t maxval) {
    if (alpha_sum < 1 << (WEIGHT_BITS - 1)) return 0;
    /* Opaque pixels get the very colours that they would get without alpha. */
    int64_t divisor = alpha_sum == (int64_t)maxval * taps.total ? (int64_t)maxval << WEIGHT_BITS : alpha_sum;
    double raised = (double)(sum + COLOR_BIAS * alpha_sum) / (double)divisor + .5;
    return (uint32_t)clamp64((int64_t)raised, 0, maxval);
}
