#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/gray.h"
}

static Status launch_gray(const Band *band, Error *error) {
    return with_layout<3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        Luma luma = static_cast<const GrayParams *>(band->stage->params)->luma;
        if (luma > LUMA_AVERAGE)
            return launch_map_pixels<T, channels, channels - 2, GrayParams, unweighted_gray_pixel>(band, error);
        if (luma == LUMA_NETPBM)
            return launch_map_pixels<T, channels, channels - 2, GrayParams, netpbm_gray_pixel>(band, error);
        return launch_map_pixels<T, channels, channels - 2, GrayParams, gray_pixel>(band, error);
    });
}

LAUNCHER(gray_op, launch_gray);
