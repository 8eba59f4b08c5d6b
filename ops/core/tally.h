/* Counts how often each value occurs in 8- or 16-bit samples. */
#pragma once

#include "ops/core/image.h"

/* The values that a table must cover. Eight-bit samples get all 256, so that no byte can index past the end. */
SHARED_FN int64_t value_count(const Shape *shape) {
    return shape->type == SAMPLE_U8 ? 256 : (int64_t)shape->maxval + 1;
}

/* Adds to counts[channel * value_count() + value]. `count` samples make whole pixels. */
void tally_samples(const void *samples, int64_t count, const Shape *shape, int64_t *counts);
