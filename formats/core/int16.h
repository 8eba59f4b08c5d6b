/* Files store int16 in two bytes, and images hold it in four: see holds_int16(). */
#pragma once

#include "ops/core/image.h"

/* Returns the size of one sample in a file. */
static inline int stored_sample_bytes(const Shape *shape) {
    return holds_int16(shape) ? 2 : sample_bytes(shape->type);
}

/* Turns `count` int16 at the start of `samples` into as many int32. */
void widen_int16(void *samples, int64_t count);
/* Fails if a sample does not fit. */
Status narrow_to_int16(const void *samples, int64_t count, void *out, Error *error);
