#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/geometry/underlay.h"
}

static Status launch_underlay(const Band *band, Error *error) {
    return with_layout<2, 4>(band->stage->in, [&](auto sample, auto channels) {
        return launch_map_pixels<decltype(sample), channels, channels, UnderlayParams, underlaid_pixel>(band,
                                                                                                        error);
    });
}

LAUNCHER(underlay_op, launch_underlay);
