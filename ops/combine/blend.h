/* The ways to mix an overlay with the image below it. */
#pragma once

#include <math.h>

#include "ops/core/numbers.h"

typedef enum {
    /* Weighted sums of the two samples, their product and their distance. */
    BLEND_OVER,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_DIFFERENCE,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_EXCLUSION,

    /* The curves of blended_sample(). */
    BLEND_OVERLAY,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_LINEAR_DODGE,
    BLEND_LINEAR_BURN,
    BLEND_LINEAR_LIGHT,
    BLEND_VIVID_LIGHT,
    BLEND_PIN_LIGHT,
    BLEND_SUBTRACT,
    BLEND_SUBTRACT_FROM,
    BLEND_DIVIDE,
    BLEND_DIVIDE_INTO,

    /* Porter and Duff's operators, in which the overlay is the source. */
    BLEND_PLUS,
    BLEND_DST,
    BLEND_DST_OVER,
    BLEND_SRC_ATOP,
    /* These can make an opaque image transparent, */
    BLEND_DST_OUT,
    BLEND_XOR,
    /* and these also clear it beside the overlay. */
    BLEND_CLEAR,
    BLEND_SRC,
    BLEND_SRC_IN,
    BLEND_DST_IN,
    BLEND_SRC_OUT,
    BLEND_DST_ATOP,
    BLEND_COUNT,

    FIRST_CURVED_BLEND = BLEND_OVERLAY,
    FIRST_PORTER_DUFF_BLEND = BLEND_PLUS,
    FIRST_CLEARING_BLEND = BLEND_DST_OUT,
} Blend;

SHARED_FN float between_0_and_1(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

/* It stops at 1, which is also the result for a divisor of 0. */
SHARED_FN float capped_quotient(float dividend, float divisor) {
    return dividend >= divisor ? 1 : dividend / divisor;
}

SHARED_FN float hard_light(float light, float lit) {
    return light <= .5F ? 2 * light * lit : 1 - 2 * (1 - light) * (1 - lit);
}

SHARED_FN float soft_light(float light, float lit) {
    if (light <= .5F) return lit - (1 - 2 * light) * lit * (1 - lit);
    return lit + (2 * light - 1) * ((lit <= .25F ? ((16 * lit - 12) * lit + 4) * lit : sqrtf(lit)) - lit);
}

/* A kernel calls this 48 times, which inlined would outgrow its instruction cache. */
#ifdef __CUDACC__
#define OUTLINED_FN static __host__ __device__ __noinline__
#else
#define OUTLINED_FN SHARED_FN
#endif

/* The colour where both images cover a pixel, for a blend that is no weighted sum. Samples run from 0 to 1. The
 * linear blends may leave that range, and are clipped only once alpha has weighed them. */
OUTLINED_FN float blended_sample(Blend blend, float front, float back) {
    switch (blend) {
    case BLEND_OVERLAY:
        return hard_light(back, front);
    case BLEND_HARD_LIGHT:
        return hard_light(front, back);
    case BLEND_SOFT_LIGHT:
        return soft_light(front, back);
    case BLEND_COLOR_DODGE:
        return capped_quotient(back, 1 - front);
    case BLEND_COLOR_BURN:
        return 1 - capped_quotient(1 - back, front);
    case BLEND_LINEAR_DODGE:
        return back + front;
    case BLEND_LINEAR_BURN:
        return back + front - 1;
    case BLEND_LINEAR_LIGHT:
        return back + 2 * front - 1;
    case BLEND_VIVID_LIGHT:
        return front <= .5F ? 1 - capped_quotient(1 - back, 2 * front) : capped_quotient(back, 2 - 2 * front);
    case BLEND_PIN_LIGHT:
        return back < 2 * front - 1 ? 2 * front - 1 : back > 2 * front ? 2 * front : back;
    case BLEND_SUBTRACT:
        return back - front;
    case BLEND_SUBTRACT_FROM:
        return front - back;
    case BLEND_DIVIDE:
        return capped_quotient(back, front);
    case BLEND_DIVIDE_INTO:
        return capped_quotient(front, back);
    default:
        return 0;
    }
}
