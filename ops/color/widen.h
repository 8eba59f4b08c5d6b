/* Gives a picture more channels: gray becomes colour, and opaque alpha or a channel of zero data is added. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

/* Its parameter is a Shape with the channels of the result, and the picture's maxval. */
extern const Op widen_op;

SHARED_FN Samples widen_pixel(Samples pixel, const Shape *target, Layout layout) {
    uint32_t added = target->last_is_data ? 0 : layout.maxval;
    uint32_t last = layout.channels == 2 ? pixel.at[1] : added;
    Samples wider = {{pixel.at[0], pixel.at[0], pixel.at[0], last}};
    if (layout.channels == 3) wider.at[1] = pixel.at[1], wider.at[2] = pixel.at[2];
    return wider;
}

/* The same where gray stays gray. */
SHARED_FN Samples widen_gray_pixel(Samples pixel, const Shape *target, Layout layout) {
    pixel.at[1] = widen_pixel(pixel, target, layout).at[3];
    return pixel;
}
