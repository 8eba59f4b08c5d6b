/* Seeded random samples, for benchmarks and tests. */
#pragma once

#include "ops/core/image.h"

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Uniform over 0 to maxval, over all of an integer type, or over 0 to 255 for floats. */
void fill_noise(const Shape *shape, uint64_t seed, void *samples);
