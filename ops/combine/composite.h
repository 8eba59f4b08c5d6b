#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"
#include "ops/engine/companion.h"
#include "ops/engine/op.h"

/* The stage's table holds the part of the overlay that shows, with the result's colour channels and maxval,
 * and always with alpha. */
typedef struct {
    Companion overlay;
    Offset offset;
    int gravity;
    Rectangle shown; /* planned: where that part goes */
} CompositeParams;

extern const Op composite_op;

/* Which sample of a pixel of `from` channels stands for sample `channel` of a pixel with `colors` and alpha. */
SHARED_FN int matching_channel(int channel, int colors, int from) {
    return channel == colors ? from - 1 : from >= 3 ? channel : 0;
}

/* Lays the overlay's pixel `front` over the result's pixel `back`. */
SHARED_FN void lay_over(const void *front, void *back, int channels, uint32_t maxval, bool wide) {
    int colors = channels >= 3 ? 3 : 1;
    uint32_t alpha = get_sample(front, colors, wide);
    if (channels == colors) {
        for (int c = 0; c < colors; c++)
            put_sample(back, c, wide,
                       blend_sample(get_sample(front, c, wide), get_sample(back, c, wide), alpha, maxval));
        return;
    }
    if (alpha == 0) return;
    uint64_t front_share = (uint64_t)alpha * maxval;
    uint64_t back_share = (uint64_t)get_sample(back, colors, wide) * (maxval - alpha),
             both = front_share + back_share;
    for (int c = 0; c < colors; c++)
        put_sample(back, c, wide,
                   (uint32_t)((get_sample(front, c, wide) * front_share +
                               get_sample(back, c, wide) * back_share + both / 2) /
                              both));
    put_sample(back, colors, wide, (uint32_t)((both + maxval / 2) / maxval));
}

/* The band's share of the overlay: `rows` of `width` pixels, with the bytes from one row to the next. */
typedef struct {
    const uint8_t *front;
    uint8_t *back;
    int64_t width, rows, front_stride, back_stride;
} Overlap;

static inline Overlap overlap_of(const Band *band) {
    const Shape *out = &band->stage->out;
    Rectangle shown = ((const CompositeParams *)band->stage->params)->shown;
    int64_t first = max64(shown.at.y, band->out_rows.first),
            end = min64(shown.at.y + shown.size.height, band->out_rows.end);
    Overlap overlap = {NULL,
                       NULL,
                       shown.size.width,
                       0,
                       shown.size.width * (color_channels(out) + 1) * sample_bytes(out->type),
                       row_bytes(out)};
    if (first >= end || overlap.width == 0) return overlap;
    overlap.rows = end - first;
    overlap.front = (const uint8_t *)band->table + (first - shown.at.y) * overlap.front_stride;
    overlap.back = band_out_row(band, first) + shown.at.x * pixel_bytes(out);
    return overlap;
}
