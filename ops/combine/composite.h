/* Lays one image on another. */
#pragma once

#include "ops/combine/blend.h"
#include "ops/core/geometry.h"
#include "ops/core/pixels.h"
#include "ops/engine/op.h"

/* What a blend takes of the two samples, their product and their distance. */
typedef struct {
    float front, back, product, distance;
} BlendWeights;

/* How often the result counts each part of a pixel: where both images cover it, and where only one does. */
typedef struct {
    float both, front_alone, back_alone;
} BlendParts;

/* From the quickest to the most general: lay_over(), blend_over() and mix_by_parts(). */
typedef enum { MIXING_PLAIN, MIXING_WEIGHTED, MIXING_BY_PARTS } Mixing;

/* A step should start from `composite_op.defaults`. The stage's operand is the overlay, with the result's
 * colour channels and maxval, and always with alpha. */
typedef struct {
    const char *path; /* NULL if the caller fills the operand itself */
    Offset offset;
    Gravity gravity;
    Blend blend;
    double opacity; /* in percent */
    bool tiles;
    bool spares_outside; /* nothing beside the overlay is cleared, whatever the blend */

    /* The rest is planned. */
    Rectangle place; /* where the whole overlay lies, perhaps partly outside the image */
    int64_t front_height;
    Mixing mixing;
    BlendWeights weights;
    BlendParts parts;
    bool clears_outside;
    float alpha_unit, cover_unit; /* turn the image's alpha and the overlay's into shares from 0 to 1 */
    bool last_is_data;
} CompositeParams;

extern const Op composite_op;

/* The mean of two samples, rounded. The floating types hold these numbers exactly, and unlike integers they
 * divide in vector registers. */
SHARED_FN uint32_t weighted_mean(uint32_t a, uint32_t a_share, uint32_t b, uint32_t b_share, bool wide) {
    uint32_t both = a_share + b_share, half = both / 2;
    if (wide) return (uint32_t)(int32_t)(((double)a * a_share + (double)b * b_share + half) / both);
    return (uint32_t)(int32_t)((float)(int32_t)(a * a_share + b * b_share + half) / (float)(int32_t)both);
}

/* `layout` is that of `back`, and `front` has alpha after its colours. */
SHARED_FN Samples lay_over(Samples front, Samples back, const CompositeParams *params, Layout layout) {
    int colors = layout_colors(layout);
    uint32_t alpha = front.at[colors];
    if (layout.channels == colors) {
        for (int c = 0; c < colors; c++)
            back.at[c] = mix_samples(front.at[c], back.at[c], alpha, layout);
        return back;
    }
    uint32_t is_data = params->last_is_data ? UINT32_MAX : 0, last = back.at[colors];
    uint32_t front_share = alpha * layout.maxval;
    uint32_t back_share = ((layout.maxval & is_data) | (last & ~is_data)) * (layout.maxval - alpha);
    /* Where both are transparent, the image keeps its colour. */
    for (int c = 0; c < colors; c++)
        back.at[c] =
            weighted_mean(front.at[c], front_share, back.at[c], back_share + (alpha == 0), layout.wide);
    back.at[colors] = (last & is_data) | (over_maxval(front_share + back_share, layout) & ~is_data);
    return back;
}

/* The same with a blend and an opacity. The blend holds where both images cover a pixel, and each image shows
 * as it is where only that one does. */
SHARED_FN Samples blend_over(Samples front, Samples back, const CompositeParams *params, Layout layout) {
    int colors = layout_colors(layout);
    bool has_last = layout.channels > colors;
    uint32_t is_data = params->last_is_data ? UINT32_MAX : 0, last = back.at[colors];
    float cover = (float)(int32_t)front.at[colors] * params->cover_unit;
    float under =
        has_last ? (float)(int32_t)((layout.maxval & is_data) | (last & ~is_data)) * params->alpha_unit : 1;
    float alpha = cover + under * (1 - cover), share = has_last ? cover / (alpha + 1e-20F) : cover;
    BlendWeights weights = params->weights;
    for (int c = 0; c < colors; c++) {
        float top = (float)(int32_t)front.at[c], bottom = (float)(int32_t)back.at[c];
        float blended = top * (weights.front + weights.product * bottom) + weights.back * bottom +
                        weights.distance * fabsf(top - bottom);
        if (has_last) blended = top + (blended - top) * under;
        back.at[c] = (uint32_t)(int32_t)(bottom + (blended - bottom) * share + .5F);
    }
    uint32_t new_alpha = (uint32_t)(int32_t)(alpha * (float)(int32_t)layout.maxval + .5F);
    if (has_last) back.at[colors] = (last & is_data) | (new_alpha & ~is_data);
    return back;
}

/* The same for any blend. What ends up transparent is black. */
SHARED_FN Samples mix_by_parts(Samples front, Samples back, const CompositeParams *params, Layout layout) {
    int colors = layout_colors(layout);
    bool with_alpha = layout.channels > colors && !params->last_is_data;
    float white = (float)(int32_t)layout.maxval;
    /* Dividing gives exactly 1 for white, where the blends have their special cases. */
    float cover = (float)(int32_t)front.at[colors] / white * ((float)params->opacity / 100);
    float under = with_alpha ? (float)(int32_t)back.at[colors] / white : 1;
    BlendParts parts = {params->parts.both * cover * under, params->parts.front_alone * cover * (1 - under),
                        params->parts.back_alone * under * (1 - cover)};
    float alpha = between_0_and_1(parts.both + parts.front_alone + parts.back_alone);
    float gain = with_alpha && alpha > 0 ? 1 / alpha : 1;
    for (int c = 0; c < colors; c++) {
        float top = (float)(int32_t)front.at[c] / white, bottom = (float)(int32_t)back.at[c] / white;
        float blended = params->blend < FIRST_PORTER_DUFF_BLEND
                            ? blended_sample(params->blend, top, bottom)
                            : params->weights.front * top + params->weights.back * bottom;
        float sum = parts.both * blended + parts.front_alone * top + parts.back_alone * bottom;
        back.at[c] = (uint32_t)(int32_t)(between_0_and_1(sum * gain) * white + .5F);
    }
    if (with_alpha) back.at[colors] = (uint32_t)(int32_t)(alpha * white + .5F);
    return back;
}

SHARED_FN Samples mix_pixels(Mixing mixing, Samples front, Samples back, const CompositeParams *params,
                             Layout layout) {
    if (mixing == MIXING_PLAIN) return lay_over(front, back, params, layout);
    if (mixing == MIXING_WEIGHTED) return blend_over(front, back, params, layout);
    return mix_by_parts(front, back, params, layout);
}

/* The band's share of the overlay. Its rows count from the band's first. */
typedef struct {
    const uint8_t *front; /* the overlay's pixel at `left`, in its first row */
    int64_t front_stride;
    uint32_t first_row, period;        /* the overlay's row at `top`, and after how many rows it repeats */
    uint32_t left, top, width, height; /* all 0 if the band has none of it */
} Overlap;

/* A tiled overlay lies in the stage's table, repeated to the image's width, with this many bytes around it. */
enum { TILE_MARGIN = 16 };

/* `y` counts from the overlap's top. */
SHARED_FN const uint8_t *overlap_row(const Overlap *overlap, uint32_t y) {
    uint32_t row = overlap->first_row + y;
    return overlap->front + (row < overlap->period ? row : row % overlap->period) * overlap->front_stride;
}

static inline Overlap overlap_of(const Band *band) {
    const Shape *out = &band->stage->out;
    const CompositeParams *params = (const CompositeParams *)band->stage->params;
    Rectangle place = params->place;
    int64_t top = max64(place.at.y, band->out_rows.first),
            bottom = min64(place.at.y + place.size.height, band->out_rows.end);
    int64_t left = max64(place.at.x, 0), right = min64(place.at.x + place.size.width, out->width);
    int64_t front_pixel = (color_channels(out) + 1) * sample_bytes(out->type);
    Overlap overlap = {params->tiles ? (const uint8_t *)band->table + TILE_MARGIN : band->operand,
                       place.size.width * front_pixel};
    if (top >= bottom || left >= right) return overlap;
    overlap.front += (left - place.at.x) * front_pixel;
    overlap.first_row = (uint32_t)(top - place.at.y), overlap.period = (uint32_t)params->front_height;
    overlap.left = (uint32_t)left, overlap.top = (uint32_t)(top - band->out_rows.first);
    overlap.width = (uint32_t)(right - left), overlap.height = (uint32_t)(bottom - top);
    return overlap;
}
