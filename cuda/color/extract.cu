#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/extract.h"
}

static Status launch_extract(const Band *band, Error *error) {
    return with_layout<2, 3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        if (band->stage->out.channels == 3)
            return launch_map_pixels<T, 4, 3, ExtractParams, extract_pixel>(band, error);
        return launch_map_pixels<T, channels, 1, ExtractParams, extract_pixel>(band, error);
    });
}

LAUNCHER(extract_op, launch_extract);
