// The frame of kernels that change a pixel's channels. A thread takes as many pixels as one pack has
// samples, so it loads IN whole packs and stores OUT whole packs.
//
// A Map is called as map(in, c) and gives output channel c from the array of a pixel's samples.
#pragma once

#include "cuda/core/pack.cuh"

template <class T, int IN, int OUT, class Map>
__global__ void map_pixels(Map map, const uint4 *in, uint4 *out, int64_t out_packs) {
    int64_t group = thread_index();
    if (group * OUT >= out_packs) return;
    auto source = load_packs<IN>(in + group * IN);
    auto result = make_words<T, 4 * OUT>([&](int sample) {
        uint32_t pixel[IN];
#pragma unroll
        for (int c = 0; c < IN; c++)
            pixel[c] = source.template sample<T>(sample / OUT * IN + c);
        return map(pixel, sample % OUT);
    });
#pragma unroll
    for (int p = 0; p < OUT; p++)
        if (group * OUT + p < out_packs) out[group * OUT + p] = result.pack(p);
}

template <class T, int IN, int OUT, class Map>
Status launch_map_pixels(const Band *band, Map map, Error *error) {
    constexpr int THREADS = 256;
    int64_t packs = ceil_div(rows_bytes(&band->stage->out, band->out_rows), PACK_BYTES);
    return launch(map_pixels<T, IN, OUT, Map>, {ceil_div(packs, OUT * THREADS), THREADS}, stream_of(band),
                  error, map, reinterpret_cast<const uint4 *>(band->in), reinterpret_cast<uint4 *>(band->out),
                  packs);
}
