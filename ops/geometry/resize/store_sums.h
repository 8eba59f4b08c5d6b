/* The last step of a blend on the CPU. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/simd.h"
#include "ops/geometry/resize/sums.h"

/* `alpha_every` is the channel count, or 0 without alpha. */
ALWAYS_INLINE void store_sums(const int64_t *restrict sums, int64_t count, Taps taps, uint32_t maxval,
                              uint8_t *restrict out, int alpha_every, bool wide) {
    for (int64_t i = 0; !alpha_every && i < count; i++)
        put_sample(out, i, wide, rounded_sample(sums[i], maxval));
    for (int64_t alpha = alpha_every - 1; alpha_every && alpha < count; alpha += alpha_every) {
        for (int c = 1; c < alpha_every; c++)
            put_sample(out, alpha - c, wide, rounded_color(sums[alpha - c], sums[alpha], taps, maxval));
        put_sample(out, alpha, wide, rounded_sample(sums[alpha], maxval));
    }
}

/* Calls an ALWAYS_INLINE function with store_sums()'s last two arguments, compiled once for each layout. */
#define WITH_BLEND_LAYOUT(shape, function, ...)                                                                \
    (!has_alpha(shape)        ? WITH_CONSTANT((shape)->type == SAMPLE_U16, function, __VA_ARGS__, 0)           \
     : (shape)->channels == 2 ? WITH_CONSTANT((shape)->type == SAMPLE_U16, function, __VA_ARGS__, 2)           \
                              : WITH_CONSTANT((shape)->type == SAMPLE_U16, function, __VA_ARGS__, 4))
