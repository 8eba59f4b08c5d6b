#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/transparent.h"
}

static Status launch_transparent(const Band *band, Error *error) {
    return with_layout<1, 2, 3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch_map_pixels<T, channels, channels + channels % 2, TransparentParams, transparent_pixel>(
            band, error);
    });
}

LAUNCHER(transparent_op, launch_transparent);
