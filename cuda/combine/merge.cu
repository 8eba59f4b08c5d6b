// merge: a thread loads one pack from each image, and stores as many.
#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/combine/merge.h"
}

struct Planes {
    const uint8_t *at[MAX_CHANNELS];
};

template <class T, int CHANNELS>
__global__ void __launch_bounds__(MAP_THREADS) interleave(Planes planes, uint4 *out, Groups groups) {
    Words<4> packs[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        packs[c] = load_shifted_packs<1>(planes.at[c] + groups.loaded(thread_index()) * PACK_BYTES);
    store_group(out, thread_index(), groups.out_packs, make_words<T, 4 * CHANNELS>([&](int i) {
                    return packs[i % CHANNELS].template sample<T>(i / CHANNELS);
                }));
}

static Status launch_merge(const Band *band, Error *error) {
    Planes planes = {};
    for (int c = 0; c < band->stage->out.channels; c++)
        planes.at[c] = merged_plane(band, c);
    Groups groups(band);
    return with_layout<2, 3, 4>(band->stage->out, [&](auto sample, auto channels) {
        return launch(interleave<decltype(sample), channels>, groups.grid(), stream_of(band), error, planes,
                      reinterpret_cast<uint4 *>(band->out), groups);
    });
}

LAUNCHER(merge_op, launch_merge);
