/* Makes the pixels of one colour transparent. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef struct {
    Color color;
    double fuzz;       /* in percent of the maxval */
    bool erases_color; /* the pixels also become black */
    bool inverts;      /* the pixels that do not match are cleared instead */
    Samples target;    /* planned: the colour as RGBA, */
    uint64_t limit;    /* and the largest distance that matches it */
} TransparentParams;

extern const Op transparent_op;

/* For a picture with alpha: the step that turns the colour under an alpha of 0 to black. */
Step erase_hidden_step(void);

/* The distance is ImageMagick's: the squared differences of the colours, weighted by both opacities, and three
 * times that of alpha. It is scaled by the maxval to stay whole. */
SHARED_FN bool matches_target(Samples pixel, uint32_t alpha, const TransparentParams *params, Layout layout) {
    uint32_t squares[MAX_CHANNELS], weight = over_maxval(alpha * params->target.at[3], layout);
    for (int c = 0; c < MAX_CHANNELS; c++) {
        uint32_t gap = (c == 3 ? alpha : pixel.at[c % layout_colors(layout)]) - params->target.at[c];
        squares[c] = gap * gap;
    }
    if (!layout.wide)
        return (squares[0] + squares[1] + squares[2]) * weight + squares[3] * 3 * layout.maxval <=
               (uint32_t)params->limit;
    return ((uint64_t)squares[0] + squares[1] + squares[2]) * weight +
               (uint64_t)squares[3] * (3 * layout.maxval) <=
           params->limit;
}

SHARED_FN Samples transparent_pixel(Samples pixel, const TransparentParams *params, Layout layout) {
    int colors = layout_colors(layout);
    uint32_t alpha = layout.channels > colors ? pixel.at[colors] : layout.maxval;
    uint32_t matched = matches_target(pixel, alpha, params, layout) != params->inverts ? UINT32_MAX : 0;
    uint32_t erased = params->erases_color ? UINT32_MAX : 0;
    for (int c = 0; c < colors; c++)
        pixel.at[c] &= ~(matched & erased);
    pixel.at[colors] = alpha & ~matched;
    return pixel;
}
