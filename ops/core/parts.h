/* An array cut into one run for each thread, for ops that see all of their input at once. */
#pragma once

#include "ops/core/numbers.h"

typedef struct {
    int count;
    int64_t length, total;
} Parts;

static inline Parts split_for_threads(int64_t total, int threads) {
    enum { WORTH_A_THREAD = 1 << 15 };
    int count = (int)clamp64(total / WORTH_A_THREAD, 1, threads);
    return (Parts){count, ceil_div(total, count), total};
}

/* Part `index` ends where the next starts. */
static inline int64_t part_start(Parts parts, int index) {
    return min64(index * parts.length, parts.total);
}
