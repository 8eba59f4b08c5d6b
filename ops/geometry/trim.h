/* trim, and the survey that finds the border. As in ImageMagick, the left and top borders have the colour of
 * the top left corner, the right one that of the top right corner, and the bottom one that of the bottom left.
 */
#pragma once

#include "ops/core/geometry.h"
#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef struct {
    double fuzz; /* in percent of the maxval */
    float limit; /* planned: the largest distance that still counts as border */
} TrimParams;

extern const Op trim_op;

/* A reduction with the same parameters. Its report is the box that trim would keep, as WxH+X+Y. */
extern const Op trim_survey_op;

enum { SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM, SIDES };

/* The survey's result. For each side, it is how many columns or rows remain without that side's border. */
typedef struct {
    int32_t remaining[SIDES];
} TrimFindings;

/* The corner whose colour a side's border has. The survey's bands hold the whole image. */
SHARED_FN const uint8_t *corner_for(const Band *band, int side) {
    const Shape *in = &band->stage->in;
    if (side == SIDE_RIGHT) return band->in + row_bytes(in) - pixel_bytes(in);
    return band_in_row(band, side == SIDE_BOTTOM ? in->height - 1 : 0);
}

/* The mean square of the colours' differences, weighted by both opacities, plus the square of the last
 * channel's. It is times three, and times the maxval squared with alpha, so that nothing is divided. */
SHARED_FN float trim_distance(Samples pixel, Samples corner, bool alpha, Layout layout) {
    float colors = 0, last = 0;
    for (int c = 0; c < layout.channels; c++) {
        float gap = (float)((int32_t)pixel.at[c] - (int32_t)corner.at[c]);
        if (c < layout_colors(layout))
            colors += (layout.channels < 3 ? 3.F : 1.F) * gap * gap;
        else
            last = 3 * gap * gap;
    }
    if (layout.channels % 2 == 1) return colors;
    float opacities =
        (float)(int32_t)pixel.at[layout.channels - 1] * (float)(int32_t)corner.at[layout.channels - 1];
    float opaque = (float)layout.maxval * (float)layout.maxval;
    return colors * (alpha ? opacities : 1) + last * (alpha ? opaque : 1);
}
