/* Makes alpha from a picture's colours, or changes its colours by its alpha. */
#pragma once

#include "ops/color/gray.h"

typedef enum { ALPHA_FROM_GRAY, ALPHA_AS_STENCIL, ALPHA_FILL_HIDDEN, ALPHA_UNMULTIPLY } AlphaChange;

typedef struct {
    AlphaChange change;
    Samples fill;    /* planned: the stage's background, */
    GrayParams luma; /* and the weights of a colour's gray */
} AlphaParams;

extern const Op alpha_op;

/* `layout` has alpha. */
SHARED_FN Samples alpha_changed_pixel(Samples pixel, const AlphaParams *params, Layout layout) {
    int colors = layout.channels - 1;
    uint32_t alpha = pixel.at[colors];
    if (params->change <= ALPHA_AS_STENCIL)
        pixel.at[colors] = colors == 1 ? pixel.at[0] : gray_pixel(pixel, &params->luma, layout).at[0];
    bool fills = params->change == ALPHA_AS_STENCIL || (params->change == ALPHA_FILL_HIDDEN && alpha == 0);
    for (int c = 0; c < colors; c++) {
        uint32_t sample = fills ? params->fill.at[c] : pixel.at[c];
        if (params->change == ALPHA_UNMULTIPLY)
            sample =
                sample >= alpha ? layout.maxval * (sample > 0) : (sample * layout.maxval + alpha / 2) / alpha;
        pixel.at[c] = sample;
    }
    return pixel;
}
