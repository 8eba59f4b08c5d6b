/* A conversion between two colour profiles as tables, and the arithmetic that takes a pixel through them.
 *
 * Each sample is decoded by a curve. A matrix then mixes the three, or a grid does for a profile made of
 * tables. The results are encoded by curves again. They are linear light and not yet clipped, if the new
 * profile allows it, so the grid need not follow the sharp bend at the edge of the gamut. */
#pragma once

#include <string.h>

#include "ops/core/pixels.h"

/* The tables lie in one block. It starts with the three encoding curves, and each offset is a multiple of 16.
 */
typedef struct {
    float matrix[3][3];
    int32_t values;      /* in each decoding curve */
    int32_t decoding_at; /* floats */
    int32_t grid_at;     /* three floats for each node, with blue running fastest; 0 if the matrix is used */
} ColorTransform;

enum { GRID_SIDE = 49 };

/* An encoding curve is steepest near 0, so it is indexed by a float's exponent and first bits. For 8-bit
 * samples it holds the results, and for wider ones floats to interpolate. */
SHARED_FN int encoding_shift(bool wide) {
    return wide ? 16 : 15;
}

enum { BITS_OF_ONE = 0x3f800000 };

SHARED_FN int32_t bits_of_darkest(bool wide) {
    return BITS_OF_ONE - ((wide ? 40 : 24) << 23);
}

SHARED_FN int32_t encoding_entries(bool wide) {
    return ((BITS_OF_ONE - bits_of_darkest(wide)) >> encoding_shift(wide)) + 16;
}

typedef struct {
    float at[3];
} Triple;

/* The size of the block without its grid. */
SHARED_FN int32_t curve_bytes(const ColorTransform *transform) {
    return transform->decoding_at + transform->values * (int32_t)sizeof(Triple);
}

SHARED_FN float decode_sample(uint32_t sample, int channel, const ColorTransform *transform,
                              const uint8_t *tables, bool wide) {
    const float *curves = (const float *)(tables + transform->decoding_at);
    return curves[(uint32_t)(channel * (wide ? transform->values : 256)) + sample];
}

SHARED_FN Triple mix_by_matrix(Triple in, const ColorTransform *transform) {
    Triple out;
    for (int c = 0; c < 3; c++)
        out.at[c] = transform->matrix[c][0] * in.at[0] + transform->matrix[c][1] * in.at[1] +
                    transform->matrix[c][2] * in.at[2];
    return out;
}

/* Interpolates in the tetrahedron that holds `place`. It runs from a cell's first corner to its last, along the
 * axis with the largest fraction first. */
SHARED_FN Triple mix_by_grid(Triple place, const ColorTransform *transform, const uint8_t *tables) {
    enum { BLUE = 3, GREEN = BLUE * GRID_SIDE, RED = GREEN * GRID_SIDE, ALL = RED + GREEN + BLUE };
    int32_t first = 0;
    for (int c = 0; c < 3; c++) {
        int32_t cell = (int32_t)place.at[c] < GRID_SIDE - 2 ? (int32_t)place.at[c] : GRID_SIDE - 2;
        place.at[c] -= (float)cell;
        first = first * GRID_SIDE + cell;
    }
    /* The fractions are in no predictable order, so they are sorted without a branch. */
    float red = place.at[0], green = place.at[1], blue = place.at[2];
    float high = red > green ? red : green, low = red < green ? red : green;
    float most = blue > high ? blue : high, least = blue < low ? blue : low;
    float capped = blue < high ? blue : high, middle = capped > low ? capped : low;
    int32_t high_step = GREEN + (red > green) * (RED - GREEN), low_step = RED + GREEN - high_step;
    int32_t most_step = high_step + (blue > high) * (BLUE - high_step);
    int32_t least_step = low_step + (blue <= low) * (BLUE - low_step);
    const float *nodes = (const float *)(tables + transform->grid_at);
    first *= BLUE;
    Triple out;
    for (int c = 0; c < 3; c++)
        out.at[c] = nodes[first + c] * (1 - most) + nodes[first + most_step + c] * (most - middle) +
                    nodes[first + ALL - least_step + c] * (middle - least) + nodes[first + ALL + c] * least;
    return out;
}

/* Clips a mixed value, and returns its place on the encoding curve. Floats are ordered as their bits are. */
SHARED_FN int32_t place_on_curve(float value, bool wide) {
    int32_t bits, darkest = bits_of_darkest(wide);
    memcpy(&bits, &value, sizeof bits);
    bits = bits > darkest ? bits : darkest;
    return (bits < BITS_OF_ONE ? bits : BITS_OF_ONE) - darkest;
}

SHARED_FN uint32_t encode_sample(int32_t place, int channel, const uint8_t *tables, bool wide) {
    int32_t entry = channel * encoding_entries(wide) + (place >> encoding_shift(wide));
    if (!wide) return tables[entry];
    const float *ends = (const float *)tables + entry;
    float fraction = (float)(place & 0xffff) * (1.F / 0x10000);
    return (uint32_t)(int32_t)(ends[0] + (ends[1] - ends[0]) * fraction + .5F);
}
