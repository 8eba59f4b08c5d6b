/* convolve, and the arithmetic that every device follows in it.
 *
 * A sum is a float that takes its taps column by column, from the top left. For 8-bit samples the weights are
 * rounded to 16 significant bits. Each product is then exact, so a fused multiply-add gives the same sum. */
#pragma once

#include "ops/engine/op.h"

/* A longer sum of floats could lose a 16-bit level. */
enum { MAX_KERNEL_SIDE = 21 };

/* Its centre is column width / 2 of row height / 2. */
typedef struct {
    int width, height;
    float weights[MAX_KERNEL_SIDE][MAX_KERNEL_SIDE]; /* by row and column */
} Kernel;

typedef struct {
    Kernel kernel;
    double divisor; /* 0 for the sum of the weights, or for 1 if that is 0 */
    double offset;
    float scale, shift; /* planned: a sample is the sum times the first, plus the second */
} ConvolveParams;

extern const Op convolve_op;
