/* Removes alpha by laying the image on a background. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef struct {
    Color background; /* the stage's, unless this is `given`; its own alpha is not used */
    Samples pixel;    /* planned */
} FlattenParams;

/* plan_add() makes a gray image RGB for a background in colour, and plan_append() leaves it gray. */
extern const Op flatten_op;

SHARED_FN Samples flatten_pixel(Samples pixel, const FlattenParams *params, Layout layout) {
    for (int c = 0; c < layout.channels - 1; c++)
        pixel.at[c] = mix_samples(pixel.at[c], params->pixel.at[c], pixel.at[layout.channels - 1], layout);
    return pixel;
}
