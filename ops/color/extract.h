/* Keeps some of a picture's channels, and drops the rest. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

enum {
    EXTRACT_COLOR = -1, /* gray or RGB as it is stored, whatever alpha says */
    EXTRACT_ALPHA = -2, /* white where the image has none */
};

typedef struct {
    int64_t channel; /* from 0, or one of the two above */
} ExtractParams;

extern const Op extract_op;

/* Puts the planned channel first. */
SHARED_FN Samples extract_pixel(Samples pixel, const ExtractParams *params, Layout layout) {
    for (int c = 1; c < layout.channels; c++)
        pixel.at[0] = (int)params->channel == c ? pixel.at[c] : pixel.at[0];
    return pixel;
}
