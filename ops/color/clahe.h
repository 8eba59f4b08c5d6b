/* Contrast-limited adaptive histogram equalisation, with OpenCV's arithmetic. Each tile's clipped histogram
 * gives a curve for each channel, and a sample is mapped by the curves of the four nearest tiles, mixed by
 * distance. */
#pragma once

#include "ops/arithmetic/reals.h"
#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    Size tiles;
    double clip;

    /* Planned. The tiles may reach past the right and bottom edges, where the image is mirrored. */
    Size tile;
    int colors;             /* the channels but alpha */
    uint32_t values, limit; /* the length of a histogram, and the most that it keeps of one value */
    float per_width, per_height, per_pixel;
} ClaheParams;

extern const Op clahe_op;

/* Curves and histograms lie tile by tile in raster order, and in a tile channel by channel. */
SHARED_FN int64_t curve_count(const ClaheParams *params) {
    return params->tiles.width * params->tiles.height * params->colors;
}

/* The row or column that stands at `at`, which may be past the end. The last one is not repeated. */
SHARED_FN uint32_t mirrored(uint32_t at, uint32_t length) {
    if (at < length) return at;
    if (length == 1) return 0;
    at %= 2 * (length - 1);
    return at < length ? at : 2 * (length - 1) - at;
}

/* What clipping has cut off a histogram is handed back: some to every value, and one more to every `step`th. */
typedef struct {
    uint32_t to_each, rest, step;
} Excess;

SHARED_FN Excess excess_of(uint32_t kept, const ClaheParams *params) {
    uint32_t cut = (uint32_t)(params->tile.width * params->tile.height) - kept, rest = cut % params->values;
    Excess excess = {cut / params->values, rest, rest ? params->values / rest : 1};
    return excess;
}

/* `kept` is the sum of the clipped histogram up to and including `value`. */
SHARED_FN uint16_t curve_at(uint32_t value, uint32_t kept, Excess excess, const ClaheParams *params) {
    uint32_t singles = value / excess.step + 1;
    uint32_t sum = kept + excess.to_each * (value + 1) + (singles < excess.rest ? singles : excess.rest);
    return (uint16_t)nearest_sample_to_float((float)sum * params->per_pixel, (float)(params->values - 1),
                                             SAMPLE_U16);
}

/* Where a row or column lies between the centres of two tiles, which at an edge are the same one. */
typedef struct {
    int32_t first, second;
    float share; /* of the second */
} Between;

SHARED_FN Between between_tiles(int32_t at, float per_side, int64_t tiles) {
    float place = (float)at * per_side - 0.5F;
    int32_t first = (int32_t)place - (place < 0), last = (int32_t)tiles - 1;
    Between between = {first < 0      ? 0
                       : first < last ? first
                                      : last,
                       first < last ? first + 1 : last, place - (float)first};
    return between;
}

/* `corners` are the curves' answers: upper left, upper right, lower left and lower right. */
SHARED_FN uint32_t mix_corners(const float corners[4], float right, float lower, float maxval) {
    float above = corners[0] * (1 - right) + corners[1] * right,
          below = corners[2] * (1 - right) + corners[3] * right;
    return nearest_sample_to_float(above * (1 - lower) + below * lower, maxval, SAMPLE_U16);
}
