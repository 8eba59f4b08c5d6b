#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/widen.h"
}

template <int TO>
struct Widen {
    uint32_t opaque;

    template <int FROM>
    __device__ uint32_t operator()(const uint32_t (&pixel)[FROM], int channel) const {
        int source = source_channel(channel, FROM, TO);
        return source == NO_SOURCE_CHANNEL ? opaque : pixel[source];
    }
};

static Status launch_widen(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    return with_layout<1, 2, 3>(in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        if (band->stage->out.channels == 2) return launch_map_pixels<T, 1, 2>(band, Widen<2>{in.maxval}, error);
        return launch_map_pixels<T, channels, 4>(band, Widen<4>{in.maxval}, error);
    });
}

LAUNCHER(widen_op, launch_widen);
