/* Turns colour to gray, and keeps a fourth channel as the second. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef enum { LUMA_NETPBM, LUMA_REC709, LUMA_REC601, LUMA_AVERAGE } Luma;

typedef struct {
    Luma luma;
    uint32_t weights[3]; /* planned; they add up to 2 to the power of luma_bits() */
} GrayParams;

extern const Op gray_op;

/* As many bits as leave room for a sample in 32. */
SHARED_FN int luma_bits(bool wide) {
    return wide ? 16 : 24;
}

SHARED_FN Samples gray_pixel(Samples pixel, const GrayParams *params, Layout layout) {
    uint32_t sum = 1U << (luma_bits(layout.wide) - 1);
    for (int c = 0; c < 3; c++)
        sum += params->weights[c] * pixel.at[c];
    Samples gray = {{sum >> luma_bits(layout.wide), pixel.at[3]}};
    return gray;
}

SHARED_FN Samples netpbm_gray_pixel(Samples pixel, const GrayParams *params, Layout layout) {
    Samples gray = {{gray_value(pixel.at[0], pixel.at[1], pixel.at[2], layout.wide), pixel.at[3]}};
    return gray;
}
