/* blur and sharpen: the arithmetic that every device follows, so that all give the same bytes.
 *
 * Samples become floats, with colour multiplied by alpha. They are convolved down the columns and then along
 * the rows. A convolution adds its taps in order with fused multiply-adds, a chunk at a time, and then adds up
 * the chunks in order: one long sum would lose a 16-bit level at a large sigma. */
#pragma once

#include <math.h>

#include "ops/engine/op.h"
#include "ops/filter/level.h"

/* Loops take one tap and then TAP_STEP at a time. The stage's table of weights ends with zeros to suit. */
enum { TAP_STEP = 4, CHUNK_TAPS = 1 + 18 * TAP_STEP };

typedef struct {
    double value;
    bool is_percent; /* of the maxval */
} SharpenThreshold;

typedef struct {
    double sigma, amount;       /* blur has an amount of 0 */
    SharpenThreshold threshold; /* sharpen leaves alone a sample that differs from its blur by less */
    int64_t radius;             /* where the Gaussian is cut off, or 0 for 4 sigma */
    int taps;                   /* planned; they include the zeros */
    float threshold_levels;     /* planned */
} BlurParams;

extern const Op blur_op, sharpen_op;

/* The length of the chunk that starts at tap `first`. */
SHARED_FN int chunk_taps(int taps, int first) {
    return taps - first < CHUNK_TAPS ? taps - first : CHUNK_TAPS;
}

/* A group is the samples that depend on each other: a pixel with alpha, or else a single sample. */
SHARED_FN bool is_premultiplied(int index, int group) {
    return index % group != group - 1;
}

/* Sample `index` of a group, from the group's convolved `sums`. Where nothing is visible, colour is 0. */
SHARED_FN float blurred_value(const float *sums, int index, int group) {
    const float below_any_alpha = 1e-37F;
    return is_premultiplied(index, group) ? sums[index] * (1 / (sums[group - 1] + below_any_alpha))
                                          : sums[index];
}

/* Alpha stays as it was, and so does colour where nothing is visible. */
SHARED_FN float sharpened_value(const float *sums, int index, int group, float original, float amount,
                                float threshold) {
    if (group > 1 && index == group - 1) return original;
    float detail = original - blurred_value(sums, index, group);
    float gain = ((group == 1 || sums[group - 1] > 0) & (fabsf(detail) >= threshold)) ? amount : 0;
    return original + gain * detail;
}
