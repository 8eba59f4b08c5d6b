#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/core/color.h"
}

template <class T>
struct ToGray {
    template <int CHANNELS>
    __device__ uint32_t operator()(const uint32_t (&pixel)[CHANNELS], int channel) const {
        return channel == 0 ? gray_value(pixel[0], pixel[1], pixel[2], sizeof(T) == 2) : pixel[CHANNELS - 1];
    }
};

static Status launch_gray(const Band *band, Error *error) {
    return with_layout<3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch_map_pixels<T, channels, channels - 2>(band, ToGray<T>(), error);
    });
}

LAUNCHER(gray_op, launch_gray);
