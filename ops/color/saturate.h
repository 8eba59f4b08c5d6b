/* Scales saturation and lightness in the HSL model, as ImageMagick's -modulate does. */
#pragma once

#include <math.h>

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef struct {
    double saturation, lightness;          /* in percent, so 100 changes nothing */
    float saturation_gain, lightness_gain; /* planned */
} SaturateParams;

extern const Op saturate_op;

/* A colour keeps its hue if every sample's distance from the lightness grows by one factor. Saturation is that
 * distance as a share of the room between the lightness and the nearer of black and white. */
SHARED_FN Samples saturate_pixel(Samples pixel, const SaturateParams *params, Layout layout) {
    int32_t least = (int32_t)pixel.at[0], most = least;
    for (int c = 1; c < 3; c++) {
        least = (int32_t)pixel.at[c] < least ? (int32_t)pixel.at[c] : least;
        most = (int32_t)pixel.at[c] > most ? (int32_t)pixel.at[c] : most;
    }
    float white = (float)(int32_t)layout.maxval, middle = white / 2;
    float lightness = (float)(least + most) / 2, lighter = lightness * params->lightness_gain;
    float room = middle - fabsf(lightness - middle), new_room = middle - fabsf(lighter - middle);
    float gain = params->saturation_gain * (new_room / (room > .5F ? room : .5F));
    for (int c = 0; c < 3; c++) {
        int32_t value = (int32_t)(lighter + .5F + ((float)(int32_t)pixel.at[c] - lightness) * gain);
        value = value < 0 ? 0 : value;
        pixel.at[c] = (uint32_t)(value > (int32_t)layout.maxval ? (int32_t)layout.maxval : value);
    }
    return pixel;
}
