/* Sauvola's threshold, from the exact sums of the samples in a window and of their squares. */
#pragma once

#include <math.h>

#include "ops/engine/op.h"

/* A block of the kernel keeps the sums of a window's columns, and of its own, in shared memory. */
enum { SAUVOLA_MAX_WINDOW = 2047 };

/* Where both sums fit, they share 64 bits and one addition: the squares stand above this many bits. Running
 * totals may overflow, because only their differences are taken apart. */
enum { PACKED_SUM_BITS = 28 };

typedef struct {
    int64_t window;
    double k;
    /* The plan works out the rest. */
    bool is_packed;
    uint32_t maxval;
    float per_sample, mean_weight, variance_weight, mean_doubt;
} SauvolaParams;

extern const Op sauvola_op;

/* A side that is mirrored about its first and last pixels repeats after this many. */
SHARED_FN int64_t mirror_period(int64_t side) {
    return max64(2 * side - 2, 1);
}

SHARED_FN int64_t mirrored(int64_t at, int64_t side) {
    int64_t period = mirror_period(side);
    if (at < 0) at = -at;
    if (at >= period) at = (uint32_t)at % (uint32_t)period;
    return at < side ? at : period - at;
}

/* What a packed total gains when one sample enters and another leaves. */
SHARED_FN uint64_t packed_change(uint32_t enters, uint32_t leaves) {
    int64_t step = (int32_t)(enters - leaves);
    return (uint64_t)step + ((uint64_t)(step * (int32_t)(enters + leaves)) << PACKED_SUM_BITS);
}

SHARED_FN uint64_t packed_sum(uint64_t packed) {
    return packed & ((1 << PACKED_SUM_BITS) - 1);
}

/* Each step rounds as scikit-image's does. */
SHARED_FN bool sauvola_is_white(const SauvolaParams *params, uint32_t value, uint64_t sum, uint64_t squares) {
    double count = (double)(params->window * params->window), mean = (double)sum / count;
    double deviation = sqrt(fmax((double)squares / count - mean * mean, 0.0));
    return value > mean * (1 + params->k * (deviation / (params->maxval / 2.0) - 1));
}

/* By halves, because neither AVX2 nor a GPU converts 64 bits quickly. */
SHARED_FN float rough_float(uint64_t number) {
    return (float)(int32_t)(number >> 31) * 0x1p31F + (float)(int32_t)(number & INT32_MAX);
}

/* 64 roundings of a float: about twice what the guess can gather. */
#define SAUVOLA_DOUBT 0x1p-18F

typedef struct {
    bool is_white, is_doubtful;
} SauvolaGuess;

/* The same test as v - m (1 - k) > m k s / r, with both sides squared, signs kept: floats, with no root and no
 * division. It agrees with sauvola_is_white() unless it is doubtful, which few samples are. */
SHARED_FN SauvolaGuess sauvola_guess(const SauvolaParams *params, uint32_t value, uint64_t sum,
                                     uint64_t squares) {
    float sample = (float)(int32_t)value, mean = rough_float(sum) * params->per_sample;
    float mean_squared = mean * mean, variance = rough_float(squares) * params->per_sample - mean_squared;
    float left = sample - mean * params->mean_weight;
    float margin = left * fabsf(left) - params->variance_weight * mean_squared * variance;
    SauvolaGuess guess = {margin > 0,
                          fabsf(margin) < SAUVOLA_DOUBT * sample * sample + params->mean_doubt * mean_squared};
    return guess;
}
