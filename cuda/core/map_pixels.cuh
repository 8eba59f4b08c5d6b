// The frame of kernels that make each pixel from the one in the same place. A thread takes a group of as many
// pixels as one pack has samples, so it loads and stores one whole pack for each channel.
#pragma once

#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/core/pixels.h"
}

constexpr int MAP_THREADS = 256;

template <class T>
constexpr int GROUP_PIXELS = PACK_BYTES / sizeof(T);

template <class T, int WORDS>
__device__ Samples pixel_of(const Words<WORDS> &group, int index) {
    Samples pixel = {};
#pragma unroll
    for (int c = 0; c < WORDS / 4; c++)
        pixel.at[c] = group.template sample<T>(index * (WORDS / 4) + c);
    return pixel;
}

// The group whose pixel i is `make(i)`.
template <class T, int CHANNELS, class Make>
__device__ Words<4 * CHANNELS> make_group(Make make) {
    Samples pixels[GROUP_PIXELS<T>];
#pragma unroll
    for (int i = 0; i < GROUP_PIXELS<T>; i++)
        pixels[i] = make(i);
    return make_words<T, 4 * CHANNELS>([&](int i) { return pixels[i / CHANNELS].at[i % CHANNELS]; });
}

// Every thread of a warp must call this, for consecutive groups.
template <int WORDS>
__device__ void store_group(uint4 *out, int64_t group, int64_t out_packs, const Words<WORDS> &words) {
    constexpr int CHANNELS = WORDS / 4;
    if constexpr (CHANNELS == 1) {
        if (group < out_packs) out[group] = words.pack();
    } else {
        // The warp trades packs, so that each store is one unbroken run. An odd stride spares the banks.
        __shared__ uint4 traded[MAP_THREADS][CHANNELS | 1];
        int lane = threadIdx.x % WARP;
#pragma unroll
        for (int p = 0; p < CHANNELS; p++)
            traded[threadIdx.x][p] = words.pack(p);
        __syncwarp();
#pragma unroll
        for (int p = 0; p < CHANNELS; p++) {
            int pack = p * WARP + lane;
            int64_t to = (group - lane) * CHANNELS + pack;
            if (to < out_packs) out[to] = traded[threadIdx.x - lane + pack / CHANNELS][pack % CHANNELS];
        }
        __syncwarp();
    }
}

// The same for the group whose pixel i is `make(i)`.
template <class T, int CHANNELS, class Make>
__device__ void store_group(uint4 *out, int64_t group, int64_t out_packs, Make make) {
    store_group(out, group, out_packs, make_group<T, CHANNELS>(make));
}

// Loads whole packs from any address, for a second image whose groups need not be aligned. It reads up to one
// pack more than it gives.
template <int PACKS>
__device__ Words<4 * PACKS> load_shifted_packs(const uint8_t *from) {
    uint32_t skew = uint32_t(reinterpret_cast<uintptr_t>(from)) % PACK_BYTES;
    const uint4 *aligned = reinterpret_cast<const uint4 *>(from - skew);
    if (skew == 0) return load_packs<PACKS>(aligned);
    auto wider = load_packs<PACKS + 1>(aligned);
#pragma unroll
    for (int step = 2; step > 0; step--)
#pragma unroll
        for (int w = 0; w + step < 4 * PACKS + 4; w++)
            wider.at[w] = skew & 4 * step ? wider.at[w + step] : wider.at[w];
    Words<4 * PACKS> words;
#pragma unroll
    for (int w = 0; w < 4 * PACKS; w++)
        words.at[w] = __funnelshift_r(wider.at[w], wider.at[w + 1], 8 * skew);
    return words;
}

// The sizes of a launch over a band's output.
struct Groups {
    int64_t out_packs, count;

    explicit Groups(const Band *band)
        : out_packs(ceil_div(rows_bytes(&band->stage->out, band->out_rows), PACK_BYTES)),
          count(ceil_div(out_packs, band->stage->out.channels)) {}

    Grid grid() const {
        return {ceil_div(count, MAP_THREADS), MAP_THREADS};
    }

    // The group that a thread loads: those past the end take the last.
    __device__ int64_t loaded(int64_t group) const {
        return min64(group, count - 1);
    }
};

template <class T, int IN, int OUT, class Params, Samples (*MAP)(Samples, const Params *, Layout)>
__global__ void __launch_bounds__(MAP_THREADS)
    map_pixels(Params params, Layout layout, const uint4 *in, uint4 *out, Groups groups) {
    auto source = load_packs<IN>(in + groups.loaded(thread_index()) * IN);
    store_group<T, OUT>(out, thread_index(), groups.out_packs, [&](int i) {
        return MAP(pixel_of<T>(source, i), &params, fixed_layout(layout, IN, sizeof(T) == 2));
    });
}

// MAP is the function that the op's CPU code calls too. It gets the stage's parameters and the input's layout.
template <class T, int IN, int OUT, class Params, Samples (*MAP)(Samples, const Params *, Layout)>
Status launch_map_pixels(const Band *band, Error *error) {
    Groups groups(band);
    return launch(map_pixels<T, IN, OUT, Params, MAP>, groups.grid(), stream_of(band), error,
                  *static_cast<const Params *>(band->stage->params), layout_of(&band->stage->in),
                  reinterpret_cast<const uint4 *>(band->in), reinterpret_cast<uint4 *>(band->out), groups);
}
