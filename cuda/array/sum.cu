// sum: one read of each byte. Integer additions commute, so the atomics leave the result deterministic.
#include "cuda/array/sum_arrays.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/reduce.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/array/sum.h"
}

namespace sum_kernels {

constexpr int THREADS = 384; // a multiple of three, so all of a thread's packs start at the same channel
constexpr int PACKS_A_STEP = 4;

// Adds a pack's samples to sums[i % CHANNELS], a word at a time, as a dot product with ones and zeros.
template <class T, int CHANNELS>
__device__ void add_pack(const Words<4> &pack, uint32_t *sums) {
    constexpr int PER_WORD = 4 / sizeof(T);
#pragma unroll
    for (int w = 0; w < 4; w++) {
#pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            uint32_t ones = 0;
#pragma unroll
            for (int i = 0; i < PER_WORD; i++)
                ones |= uint32_t((w * PER_WORD + i) % CHANNELS == c) << 8 * i;
            if (ones != 0)
                sums[c] =
                    sizeof(T) == 1 ? __dp4a(pack.at[w], ones, sums[c]) : __dp2a_lo(pack.at[w], ones, sums[c]);
        }
    }
}

template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS)
    sum_samples(const T *samples, int64_t count, unsigned long long *result) {
    constexpr int PER_PACK = PACK_BYTES / sizeof(T);
    const uint4 *in = reinterpret_cast<const uint4 *>(samples);
    int64_t packs = count / PER_PACK;
    unsigned long long totals[CHANNELS] = {};
    for (int64_t first = int64_t(blockIdx.x) * THREADS * PACKS_A_STEP + threadIdx.x; first < packs;
         first += grid_threads() * PACKS_A_STEP) {
        Words<4> loaded[PACKS_A_STEP];
#pragma unroll
        for (int i = 0; i < PACKS_A_STEP; i++)
            loaded[i] = first + i * THREADS < packs ? load_packs<1>(in + first + i * THREADS) : Words<4>{};
        uint32_t sums[CHANNELS] = {};
#pragma unroll
        for (int i = 0; i < PACKS_A_STEP; i++)
            add_pack<T, CHANNELS>(loaded[i], sums);
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            totals[c] += sums[c];
    }

    int64_t tail = packs * PER_PACK + thread_index();
    int first_channel = threadIdx.x * PER_PACK % CHANNELS;
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        unsigned long long mine = tail < count && tail % CHANNELS == c ? samples[tail] : 0;
#pragma unroll
        for (int k = 0; k < CHANNELS; k++)
            mine += (first_channel + k) % CHANNELS == c ? totals[k] : 0;
        mine = block_sum(mine);
        if (threadIdx.x == 0) atomicAdd(&result[c], mine);
    }
}

static Status launch_sum(const Band *band, Error *error) {
    Shape layout = band->stage->in;
    const auto *params = static_cast<const SumParams *>(band->stage->params);
    if (!params->by_channel) layout.channels = 1;
    int64_t steps = ceil_div(rows_bytes(&band->stage->in, band->in_rows), PACK_BYTES * PACKS_A_STEP * THREADS);
    CUDA_TRY(cudaMemsetAsync(band->out, 0, sizeof(SumPartial), stream_of(band)));
    if (params->method.index != SUM_DEFAULT) return sum_by_method(band, error);
    if (layout.type > SAMPLE_U16) return launch_sum_array(band, error);
    return with_layout<1, 2, 3, 4>(layout, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch(sum_samples<T, channels>, {resident_blocks(steps, 20), THREADS}, stream_of(band), error,
                      reinterpret_cast<const T *>(band->in), band_in_samples(band),
                      reinterpret_cast<unsigned long long *>(band->out));
    });
}

LAUNCHER(sum_op, launch_sum);

} // namespace sum_kernels
