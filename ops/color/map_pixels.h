/* The CPU's loop for ops that make each pixel from the one in the same place. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

/* Defines name(band, layout), to be called through WITH_ANY_LAYOUT() or its like. It stores `out_channels`
 * samples of map(pixel, &params, layout) for each pixel. `out_channels` may speak of `layout`. */
#define DEFINE_PIXEL_LOOP(name, Params, map, out_channels)                                                     \
    ALWAYS_INLINE void name(const Band *band, Layout layout) {                                                 \
        const Params params = *(const Params *)band->stage->params;                                            \
        const uint8_t *in = band->in;                                                                          \
        uint8_t *out = band->out;                                                                              \
        int64_t count = band_out_pixels(band);                                                                 \
        INDEPENDENT_ITERATIONS                                                                                 \
        for (int64_t i = 0; i < count; i++)                                                                    \
            store_pixel(out, i, out_channels, layout.wide,                                                     \
                        map(load_pixel(in, i, layout.channels, layout.wide), &params, layout));                \
    }
