// The frame of the kernels that work sample by sample. A Map has two functions of a group's index:
//   load(index)           returns all that the group needs from memory
//   store(index, loaded)  computes the group's result, and writes it
#pragma once

#include "cuda/core/sample_group.cuh"

constexpr int MAP_THREADS = 256;

// A thread starts the loads of all of its groups before it waits for the first.
template <int GROUPS, class Map>
__global__ void __launch_bounds__(MAP_THREADS) map_groups(Map map, int64_t groups) {
    int64_t first = int64_t(blockIdx.x) * (MAP_THREADS * GROUPS) + threadIdx.x;
    decltype(map.load(0)) loaded[GROUPS];
#pragma unroll
    for (int g = 0; g < GROUPS; g++)
        loaded[g] = map.load(min64(first + g * MAP_THREADS, groups - 1));
#pragma unroll
    for (int g = 0; g < GROUPS; g++)
        if (first + g * MAP_THREADS < groups) map.store(first + g * MAP_THREADS, loaded[g]);
}

// Map::SAMPLES make a group. A thread takes about 16 samples, or 2 groups if that is more.
template <class Map>
Status launch_map(const Band *band, Map map, Error *error) {
    constexpr int GROUPS = std::max(2, 16 / Map::SAMPLES);
    int64_t groups = ceil_div(band_in_samples(band), Map::SAMPLES);
    return launch(map_groups<GROUPS, Map>, {ceil_div(groups, MAP_THREADS * GROUPS), MAP_THREADS},
                  stream_of(band), error, map, groups);
}
