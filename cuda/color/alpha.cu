#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/alpha.h"
}

static Status launch_alpha(const Band *band, Error *error) {
    return with_layout<2, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch_map_pixels<T, channels, channels, AlphaParams, alpha_changed_pixel>(band, error);
    });
}

LAUNCHER(alpha_op, launch_alpha);
