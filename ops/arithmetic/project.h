/* One image from a stack of planes, sample by sample. A NaN in any plane gives NaN. */
#pragma once

#include "ops/arithmetic/reals.h"
#include "ops/engine/op.h"

typedef enum { PROJECT_MIN, PROJECT_MAX, PROJECT_MEAN, PROJECT_MEDIAN } Projection;

/* The stage's table has one of these for each image of its operand. */
typedef struct {
    int64_t offset; /* in the operand */
    bool is_sums;   /* it holds doubles, the sums of planes that are no longer held */
} Plane;

typedef struct {
    Projection projection;
    bool gives_sums; /* a mean stops short of dividing, and its samples are doubles */

    /* Planned. */
    SampleType type;
    int64_t planes, divisor;
} ProjectParams;

extern const Op project_op;

/* A sample's rank orders it as an unsigned number: from the least, or with a `flip` of all ones from the
 * greatest. NaN comes last either way. */
#define NAN_RANK UINT32_MAX

SHARED_FN uint32_t rank_of(uint32_t bits, uint32_t flip, SampleType type) {
    if (type != SAMPLE_F32) return bits ^ (type == SAMPLE_I32 ? 0x80000000 : 0) ^ flip;
    return bits_are_nan(bits) ? NAN_RANK : bits ^ ((uint32_t)((int32_t)bits >> 31) | 0x80000000) ^ flip;
}

SHARED_FN uint32_t sample_of_rank(uint32_t rank, uint32_t flip, SampleType type) {
    rank ^= flip;
    if (type != SAMPLE_F32) return rank ^ (type == SAMPLE_I32 ? 0x80000000 : 0);
    return with_usual_nan(rank >> 31 ? rank ^ 0x80000000 : ~rank);
}
