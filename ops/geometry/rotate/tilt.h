/* The stage of rotate for angles that are not quarter turns, and the arithmetic that every device follows in
 * it.
 *
 * An output pixel blends a patch of 4x4 input pixels, where all that lies outside the image is background.
 * Places and weights are integers, so sums are exact and their order is free. They are rounded as those of
 * resize are. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/core/pixels.h"
#include "ops/engine/op.h"
#include "ops/geometry/resize/sums.h"

enum { PATCH_SIDE = 4, PLACE_BITS = 24, PHASE_BITS = 8, PHASES = 1 << PHASE_BITS };

/* The stage's table has one of these for each phase. They add up to 1 << WEIGHT_BITS / 2. */
typedef struct {
    int16_t at[PATCH_SIDE];
} CubicWeights;

typedef struct {
    double degrees, margin; /* as in RotateParams */
    /* Planned, with PLACE_BITS of fraction: the place of the first output pixel's patch in the input, and how
     * it moves with each step across and down the output. */
    Offset origin, across, down;
    Pixel background;
} TiltParams;

extern const Op tilt_op;

SHARED_FN Offset patch_place(const TiltParams *tilt, int64_t x, int64_t y) {
    Offset place = {tilt->origin.x + x * tilt->across.x + y * tilt->down.x,
                    tilt->origin.y + x * tilt->across.y + y * tilt->down.y};
    return place;
}

/* The fraction of a place picks the weights. */
SHARED_FN int phase_of(int64_t place) {
    return (int)(place >> (PLACE_BITS - PHASE_BITS)) & (PHASES - 1);
}

/* `stride` and `step` are the bytes from one row, and one pixel, to the next. */
typedef struct {
    const uint8_t *corner;
    int64_t stride;
    int step;
} Patch;

SHARED_FN Samples blend_patch(Patch patch, CubicWeights across, CubicWeights down, bool alpha, Layout layout) {
    int last = layout.channels - 1;
    int64_t sums[MAX_CHANNELS] = {0};
    alpha = alpha && layout.channels % 2 == 0;
    for (int y = 0; y < PATCH_SIDE; y++) {
        int32_t plain[MAX_CHANNELS] = {0};
        int64_t weighted[MAX_CHANNELS] = {0};
        for (int x = 0; x < PATCH_SIDE; x++) {
            Samples pixel =
                load_pixel(patch.corner + y * patch.stride + x * patch.step, 0, layout.channels, layout.wide);
            for (int c = 0; c < layout.channels; c++) {
                if (alpha && c < last)
                    weighted[c] += (int64_t)across.at[x] * premultiplied(pixel.at[c], pixel.at[last]);
                else
                    plain[c] += across.at[x] * (int32_t)pixel.at[c];
            }
        }
        for (int c = 0; c < layout.channels; c++)
            sums[c] += down.at[y] * (alpha && c < last ? weighted[c] : plain[c]);
    }
    Taps taps = {0, 0, 0, 1 << WEIGHT_BITS};
    Samples result = {{0}};
    for (int c = 0; c < layout.channels; c++)
        result.at[c] = alpha && c < last ? rounded_color(sums[c], sums[last], taps, layout.maxval)
                                         : rounded_sample(sums[c], layout.maxval);
    return result;
}
