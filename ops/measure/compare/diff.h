/* The picture of compare --diff: the input in RGB, faded towards white, with the differing pixels in red. */
#pragma once

#include "ops/measure/compare/pair.h"

/* Its parameters and its operand are those of compare. */
extern const Op diff_op;

/* A pixel keeps a quarter of its distance from white, and less where it is transparent. */
SHARED_FN Samples diff_pixel(Samples reference, Samples pixel, uint32_t tolerance, bool has_alpha,
                             Layout layout) {
    int colors = layout_colors(layout);
    uint32_t differs = gaps_between(reference, pixel).largest > tolerance ? UINT32_MAX : 0;
    uint32_t opaque = has_alpha ? 0 : UINT32_MAX,
             alpha = (layout.maxval & opaque) | (pixel.at[colors] & ~opaque);
    Samples shown = {{0}};
    for (int c = 0; c < 3; c++) {
        uint32_t darkness = layout.maxval - pixel.at[c % colors];
        if (layout.channels > colors) darkness = over_maxval(darkness * alpha, layout);
        shown.at[c] = ((c == 0 ? layout.maxval : 0) & differs) | ((layout.maxval - darkness / 4) & ~differs);
    }
    return shown;
}
