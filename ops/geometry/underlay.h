/* The stage that lays an image with alpha over a colour, which may have alpha too. The image keeps its
 * channels. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef struct {
    Color color;
    Samples back; /* planned */
} UnderlayParams;

extern const Op underlay_op;

/* Where nothing is visible, the result is black. */
SHARED_FN Samples underlaid_pixel(Samples pixel, const UnderlayParams *params, Layout layout) {
    int last = layout.channels - 1;
    uint32_t alpha = pixel.at[last], back_alpha = params->back.at[last];
    if (back_alpha == layout.maxval) {
        for (int c = 0; c < last; c++)
            pixel.at[c] = mix_samples(pixel.at[c], params->back.at[c], alpha, layout);
    } else if (back_alpha == 0) {
        for (int c = 0; c < last; c++)
            pixel.at[c] = alpha > 0 ? pixel.at[c] : 0;
    } else {
        double front = (double)(int32_t)alpha * layout.maxval,
               back = (double)(int32_t)(layout.maxval - alpha) * back_alpha;
        for (int c = 0; c < last; c++)
            pixel.at[c] = (uint32_t)(int32_t)(((int32_t)pixel.at[c] * front + params->back.at[c] * back) /
                                                  (front + back) +
                                              .5);
    }
    pixel.at[last] = mix_samples(layout.maxval, back_alpha, alpha, layout);
    return pixel;
}
