/* sRGB's curve, between the values that are stored and linear light. Both run from 0 to 1. */
#pragma once

#include <math.h>

#include "ops/engine/op.h"

static inline double srgb_to_linear(double value) {
    return value <= .04045 ? value / 12.92 : pow((value + .055) / 1.055, 2.4);
}

static inline double linear_to_srgb(double light) {
    return light <= .0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - .055;
}

typedef struct {
    bool to_linear;
    uint32_t maxval; /* of the result */
} TransferParams;

/* Takes a picture's colours through the curve, one way or the other. */
extern const Op transfer_op;
