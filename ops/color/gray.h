/* Turns colour to gray, and keeps a fourth channel as the second. */
#pragma once

#include <math.h>

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

/* The last three are not weighted sums. */
typedef enum {
    LUMA_NETPBM,
    LUMA_REC709,
    LUMA_REC601,
    LUMA_AVERAGE,
    LUMA_LIGHTNESS,
    LUMA_BRIGHTNESS,
    LUMA_RMS
} Luma;

typedef struct {
    Luma luma;
    uint32_t weights[3]; /* planned; they add up to 2 to the power of luma_bits() */
} GrayParams;

extern const Op gray_op;

/* The parameters with their weights filled in, for samples of 8 bits or `wide` ones. */
GrayParams planned_luma(Luma luma, bool wide);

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

SHARED_FN Samples unweighted_gray_pixel(Samples pixel, const GrayParams *params, Layout layout) {
    uint32_t least = pixel.at[0], most = least;
    float squares = 0;
    for (int c = 0; c < 3; c++) {
        least = pixel.at[c] < least ? pixel.at[c] : least;
        most = pixel.at[c] > most ? pixel.at[c] : most;
        squares += (float)(int32_t)pixel.at[c] * (float)(int32_t)pixel.at[c];
    }
    Samples gray = {{params->luma == LUMA_LIGHTNESS ? (least + most + 1) / 2 : most, pixel.at[3]}};
    if (params->luma == LUMA_RMS) gray.at[0] = (uint32_t)(int32_t)(sqrtf(squares / 3) + .5F);
    return gray;
}
