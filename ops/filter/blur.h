/* blur and sharpen: the arithmetic that every device follows, so that all give the same bytes.
 *
 * Samples become floats, with colour multiplied by alpha. They are convolved down the columns and then along
 * the rows. A convolution adds its taps in order with fused multiply-adds, a chunk at a time, and then adds up
 * the chunks in order: one long sum would lose a 16-bit level at a large sigma. */
#pragma once

#include <string.h>

#include "ops/engine/op.h"

/* Loops take one tap and then TAP_STEP at a time. The stage's table of weights ends with zeros to suit. */
enum { TAP_STEP = 4, CHUNK_TAPS = 1 + 18 * TAP_STEP };

typedef struct {
    double sigma, amount; /* blur has an amount of 0 */
    int radius, taps;     /* the taps include the zeros */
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

SHARED_FN uint32_t nearest_level(float value, uint32_t maxval) {
    /* Floats near this one are whole numbers, so adding it rounds, at less cost than a conversion. */
    const float rounder = 12582912.F, sum = value + rounder;
    int32_t bits, zero;
    memcpy(&bits, &sum, sizeof bits);
    memcpy(&zero, &rounder, sizeof zero);
    int32_t level = bits - zero < (int32_t)maxval ? bits - zero : (int32_t)maxval;
    return (uint32_t)(level > 0 ? level : 0);
}

/* Sample `index` of a group, from the group's convolved `sums`. Where nothing is visible, colour is 0. */
SHARED_FN float blurred_value(const float *sums, int index, int group) {
    const float below_any_alpha = 1e-37F;
    return is_premultiplied(index, group) ? sums[index] * (1 / (sums[group - 1] + below_any_alpha))
                                          : sums[index];
}

/* Alpha stays as it was, and so does colour where nothing is visible. */
SHARED_FN float sharpened_value(const float *sums, int index, int group, float original, float amount) {
    if (group > 1 && index == group - 1) return original;
    float gain = group == 1 || sums[group - 1] > 0 ? amount : 0;
    return original + gain * (original - blurred_value(sums, index, group));
}
