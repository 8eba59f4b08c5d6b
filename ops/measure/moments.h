/* The count, extremes, mean and spread of samples of any type. Sums of doubles depend on their order, so every
 * device keeps to one: a chunk is MOMENT_ROWS rows of MOMENT_LANES samples, each lane is summed downwards, and
 * the host joins the lanes in order. */
#pragma once

#include <math.h>

#include "ops/core/samples.h"
#include "ops/engine/op.h"

/* The lane count is a multiple of every channel count, so a lane holds one channel. */
enum { MOMENT_LANES = 192, MOMENT_ROWS = 1024, MOMENT_CHUNK = MOMENT_LANES * MOMENT_ROWS };

/* Zeros describe no samples at all. */
typedef struct {
    int64_t finite, nans, negative_infinities, positive_infinities;
    double min, max, mean; /* of the finite samples */
    double squares;        /* the sum of their squared distances from the mean */
} Moments;

void moments_add(Moments *to, const Moments *more);

/* A reduction whose totals are the Moments of each channel. Its partial result is all of its lanes. */
extern const Op moments_op;

/* Distances are taken from the lane's first finite sample, so a large mean does not drown a small spread. */
typedef struct {
    double origin, sum, squares, min, max;
    uint64_t counts; /* four of 16 bits, in the order of those of Moments */
} MomentLane;

SHARED_FN MomentLane lane_with(MomentLane lane, double value) {
    bool is_finite = fabs(value) < INFINITY, is_first = is_finite & ((lane.counts & 0xffff) == 0);
    lane.origin = is_first ? value : lane.origin;
    double counted = is_finite ? value : lane.origin, distance = counted - lane.origin;
    lane.min = (is_first | (counted < lane.min)) ? counted : lane.min;
    lane.max = (is_first | (counted > lane.max)) ? counted : lane.max;
    lane.sum += distance;
    lane.squares += distance * distance;
    lane.counts += is_finite ? 1 : value < 0 ? UINT64_C(1) << 32 : value > 0 ? UINT64_C(1) << 48 : 1 << 16;
    return lane;
}
