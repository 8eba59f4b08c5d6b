/* The way from a filter's floats back to samples. */
#pragma once

#include <string.h>

#include "ops/core/numbers.h"

/* Rounds a value whose size is below 2^22, halves to even. */
SHARED_FN int32_t nearest_integer(float value) {
    /* Floats near this one are whole numbers, so adding it rounds, at less cost than a conversion. */
    const float rounder = 12582912.F, sum = value + rounder;
    int32_t bits, zero;
    memcpy(&bits, &sum, sizeof bits);
    memcpy(&zero, &rounder, sizeof zero);
    return bits - zero;
}

/* The same, and clips it. */
SHARED_FN uint32_t nearest_level(float value, uint32_t maxval) {
    int32_t level = nearest_integer(value) < (int32_t)maxval ? nearest_integer(value) : (int32_t)maxval;
    return (uint32_t)(level > 0 ? level : 0);
}

/* For a value of any size. */
SHARED_FN uint32_t clipped_level(float value, uint32_t maxval) {
#ifdef __CUDA_ARCH__
    return (uint32_t)nearest_integer(fminf(fmaxf(value, 0), (float)maxval));
#else
    value = value > 0 ? value : 0; /* compilers vectorise this, but not fmaxf() */
    return (uint32_t)nearest_integer(value < (float)maxval ? value : (float)maxval);
#endif
}
