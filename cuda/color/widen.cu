#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/widen.h"
}

static Status launch_widen(const Band *band, Error *error) {
    return with_layout<1, 2, 3>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        if (band->stage->out.channels == 2)
            return launch_map_pixels<T, 1, 2, Shape, widen_gray_pixel>(band, error);
        return launch_map_pixels<T, channels, 4, Shape, widen_pixel>(band, error);
    });
}

LAUNCHER(widen_op, launch_widen);
