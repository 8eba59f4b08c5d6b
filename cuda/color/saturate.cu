#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/saturate.h"
}

static Status launch_saturate(const Band *band, Error *error) {
    return with_layout<3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch_map_pixels<T, channels, channels, SaturateParams, saturate_pixel>(band, error);
    });
}

LAUNCHER(saturate_op, launch_saturate);
