#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"
#include "ops/engine/op.h"

/* The stage's operand is the overlay, with the result's colour channels and maxval, and always with alpha. */
typedef struct {
    const char *path;
    Offset offset;
    int gravity;
    Rectangle place; /* planned: where the whole overlay lies, perhaps partly outside the image */
} CompositeParams;

extern const Op composite_op;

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
    Rectangle place = ((const CompositeParams *)band->stage->params)->place;
    int64_t top = max64(place.at.y, band->out_rows.first),
            bottom = min64(place.at.y + place.size.height, band->out_rows.end);
    int64_t left = max64(place.at.x, 0), right = min64(place.at.x + place.size.width, out->width);
    int64_t front_pixel = (color_channels(out) + 1) * sample_bytes(out->type);
    Overlap overlap = {NULL, NULL, 0, 0, place.size.width * front_pixel, row_bytes(out)};
    if (top >= bottom || left >= right) return overlap;
    overlap.width = right - left;
    overlap.rows = bottom - top;
    overlap.front =
        band->operand + (top - place.at.y) * overlap.front_stride + (left - place.at.x) * front_pixel;
    overlap.back = band_out_row(band, top) + left * pixel_bytes(out);
    return overlap;
}
