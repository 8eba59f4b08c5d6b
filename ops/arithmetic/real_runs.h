/* The CPU takes samples to doubles and back in runs that stay in its first cache, and hold whole pixels. */
#pragma once

#include "ops/arithmetic/reals.h"
#include "ops/core/simd.h"

enum { REAL_RUN = 768 };

ALWAYS_INLINE void load_reals_of(const void *samples, int64_t first, int64_t count, double *restrict reals,
                                 SampleType type) {
    for (int64_t i = 0; i < count; i++)
        reals[i] = real_sample(samples, first + i, type);
}

ALWAYS_INLINE void load_reals(const void *samples, SampleType type, int64_t first, int64_t count,
                              double *reals) {
    WITH_SAMPLE_TYPE(type, load_reals_of, samples, first, count, reals);
}

ALWAYS_INLINE void store_reals_as(const double *restrict reals, void *samples, int64_t first, int64_t count,
                                  Limits limits, SampleType type) {
    for (int64_t i = 0; i < count; i++)
        put_sample_bits(samples, first + i, type, nearest_sample(reals[i], limits, type));
}

ALWAYS_INLINE void store_reals(const double *reals, void *samples, const Shape *shape, int64_t first,
                               int64_t count) {
    WITH_IMAGE_TYPE(shape->type, store_reals_as, reals, samples, first, count, limits_of(shape));
}
