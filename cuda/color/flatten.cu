#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/flatten.h"
}

static Status launch_flatten(const Band *band, Error *error) {
    return with_layout<2, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch_map_pixels<T, channels, channels - 1, FlattenParams, flatten_pixel>(band, error);
    });
}

LAUNCHER(flatten_op, launch_flatten);
