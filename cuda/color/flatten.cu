#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/flatten.h"
}

struct OnBackground {
    uint32_t background[3], maxval;

    template <int CHANNELS>
    __device__ uint32_t operator()(const uint32_t (&pixel)[CHANNELS], int channel) const {
        return blend_sample(pixel[channel], background[channel], pixel[CHANNELS - 1], maxval);
    }
};

static Status launch_flatten(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    OnBackground map = {{}, in.maxval};
    for (int c = 0; c < color_channels(&in); c++)
        map.background[c] = get_sample(&static_cast<const FlattenParams *>(band->stage->params)->pixel, c,
                                       in.type == SAMPLE_U16);
    return with_layout<2, 4>(in, [&](auto sample, auto channels) {
        return launch_map_pixels<decltype(sample), channels, channels - 1>(band, map, error);
    });
}

LAUNCHER(flatten_op, launch_flatten);
