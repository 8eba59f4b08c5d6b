/* The least or the greatest of a few runs of samples, position by position. */
#pragma once

#include "ops/core/simd.h"

enum { MAX_RUNS = 4 };

typedef struct Extremes Extremes;
struct Extremes {
    /* Takes 1 to MAX_RUNS runs of `size` bytes. `out` may equal a run, but must not otherwise overlap one. */
    void (*pick)(const Extremes *kind, uint8_t *out, const uint8_t *const *runs, int count, int64_t size);
    bool wide, greatest;
};

Extremes extremes_for(Isa isa, bool wide, bool greatest);
