/* The two stages of resize --linear, and the arithmetic that every device follows in them.
 *
 * The first turns sRGB samples into light, multiplied by alpha, and filters it across. The second filters down
 * and goes back to samples. Between them a pixel is four floats whatever its channels, and is neither rounded
 * nor clipped. A filter adds its taps in order, a chunk at a time: one long sum would lose 16-bit levels. */
#pragma once

#include <math.h>

#include "ops/geometry/resize/resample.h"

enum { LINEAR_PIXEL_BYTES = MAX_CHANNELS * sizeof(float), LINEAR_CHUNK_TAPS = 64 };
/* The way back interpolates in a table of this many steps, even in the square root of the light. */
enum { ENCODING_STEPS = 4096 };

/* Their parameters are a ResampleParams. */
extern const Op linear_across_op, linear_down_op;

/* These end the tables of the two stages. The first is the light of each sample value, from 0 to 1. */
SHARED_FN const float *light_table(const Stage *stage, const void *table) {
    return (const float *)((const uint8_t *)table + stage->table_bytes) - (stage->in.maxval + 1);
}

SHARED_FN const float *encoding_table(const Stage *stage, const void *table) {
    return (const float *)((const uint8_t *)table + stage->table_bytes) - (ENCODING_STEPS + 2);
}

/* Channel `c` of a pixel, as it is filtered. Alpha and data are taken as they are. */
SHARED_FN float linear_value(const void *pixel, int c, int channels, bool alpha, bool wide,
                             const float *light) {
    if (c >= channels) return 0;
    uint32_t sample = get_sample(pixel, c, wide);
    if (channels % 2 == 0 && c == channels - 1) return (float)sample;
    return alpha ? light[sample] * (float)get_sample(pixel, channels - 1, wide) : light[sample];
}

/* What a sum of weighted values is multiplied by. */
SHARED_FN float linear_scale(Taps taps) {
    return taps.total == 0 ? 0 : 1 / (float)taps.total;
}

/* Sample `c` of a filtered pixel. One that comes out transparent is black. */
SHARED_FN uint32_t encoded_sample(const float *values, int c, int channels, bool alpha, uint32_t maxval,
                                  const float *encoding) {
    float value = values[c], last = values[channels - 1];
    if (channels % 2 == 1 || c < channels - 1) {
        if (alpha) value = last < .5F ? 0 : value / last;
        float place = sqrtf(value < 0 ? 0 : value > 1 ? 1 : value) * ENCODING_STEPS;
        int step = (int)place;
        value = encoding[step] + (encoding[step + 1] - encoding[step]) * (place - (float)step);
    }
    int32_t level = (int32_t)(value + .5F);
    return level < 0 ? 0 : (uint32_t)level < maxval ? (uint32_t)level : maxval;
}
