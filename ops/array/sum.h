#pragma once

#include "ops/engine/method.h"
#include "ops/engine/op.h"

/* The one order in which floats are added, in double. A chunk is FLOAT_ROWS rows of FLOAT_LANES numbers.
 * Each lane is summed downwards; then the upper half of the lanes is added to the lower until FLOAT_SUMS are
 * left, a multiple of every channel count. The chunks' sums, end to end, go through the same again. */
enum { FLOAT_LANES = 1536, FLOAT_ROWS = 32, FLOAT_CHUNK = FLOAT_LANES * FLOAT_ROWS, FLOAT_SUMS = 12 };

/* A band's result. Without --channels, the total may be spread over the entries in any way. */
typedef struct {
    int64_t low[MAX_CHANNELS], high[MAX_CHANNELS]; /* a sum is low + high * 2^32 */
    double floats[FLOAT_SUMS];
} SumPartial;

enum {
    SUM_DEFAULT,
    SUM_SHARED_INTERLEAVED,
    SUM_SHARED_INTERLEAVED_SHIFT,
    SUM_SHARED_SEQUENTIAL,
    SUM_GLOBAL_INTERLEAVED,
    SUM_GLOBAL_SEQUENTIAL,
    SUM_CUB,
};

typedef struct {
    bool by_channel;
    Method method;
} SumParams;

extern const Op sum_op;

SHARED_FN int64_t low_half(int64_t value) {
    return value & 0xffffffff;
}

SHARED_FN int64_t high_half(int64_t value) {
    return value >> 32;
}

/* Room for the chunks' sums of every round. */
SHARED_FN int64_t float_sums_bytes(int64_t count) {
    return (2 * ceil_div(count, FLOAT_CHUNK) + 8) * FLOAT_SUMS * (int64_t)sizeof(double);
}
