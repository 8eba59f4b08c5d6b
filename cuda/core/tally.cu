// A histogram: one read of each sample, counted in shared memory. A small table is held in up to 32 copies,
// one for each bank, so that equal neighbours do not queue. One too large for a block is cut into slices, and
// the image is read once for each.
#include "cuda/core/pack.cuh"
#include "cuda/core/tally.cuh"

extern "C" {
#include "ops/core/tally.h"
}

constexpr int THREADS = 768; // a multiple of three, so all of a thread's packs start at the same channel
constexpr int PACKS_A_STEP = 2;

struct Counters {
    uint32_t values, total; // for one channel, and for all
    uint32_t slices, slice_length, copies;
};

template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS)
    tally(const T *samples, int64_t count, Counters layout, unsigned long long *counts) {
    constexpr int PER_PACK = PACK_BYTES / sizeof(T);
    uint32_t *table = dynamic_shared<uint32_t>(), *mine = table + threadIdx.x % layout.copies;
    for (uint32_t i = threadIdx.x; i < layout.slice_length * layout.copies; i += THREADS)
        table[i] = 0;
    __syncthreads();

    uint32_t slice_start = blockIdx.x % layout.slices * layout.slice_length, run_of[CHANNELS];
    auto add = [&](uint32_t entry) {
        if (sizeof(T) == 1 || entry < layout.slice_length) atomicAdd(mine + entry * layout.copies, 1U);
    };
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        run_of[c] = (threadIdx.x * PER_PACK + c) % CHANNELS * layout.values - slice_start;
    const uint4 *in = reinterpret_cast<const uint4 *>(samples);
    int64_t packs = count / PER_PACK, block = blockIdx.x / layout.slices, blocks = gridDim.x / layout.slices;
    for (int64_t first = block * THREADS * PACKS_A_STEP + threadIdx.x; first < packs;
         first += blocks * THREADS * PACKS_A_STEP) {
        Words<4> loaded[PACKS_A_STEP];
#pragma unroll
        for (int p = 0; p < PACKS_A_STEP; p++)
            loaded[p] = load_packs<1>(in + min64(first + p * THREADS, packs - 1));
#pragma unroll
        for (int p = 0; p < PACKS_A_STEP; p++) {
            if (first + p * THREADS >= packs) break;
#pragma unroll
            for (int i = 0; i < PER_PACK; i++)
                add(run_of[i % CHANNELS] + loaded[p].template sample<T>(i));
        }
    }
    int64_t tail = packs * PER_PACK + threadIdx.x;
    if (block == 0 && tail < count)
        add(uint32_t(tail % CHANNELS) * layout.values + samples[tail] - slice_start);
    __syncthreads();

    for (uint32_t i = threadIdx.x; i < layout.slice_length && slice_start + i < layout.total; i += THREADS) {
        unsigned long long total = 0;
        for (uint32_t copy = 0; copy < layout.copies; copy++)
            total += table[i * layout.copies + (copy + i) % layout.copies];
        if (total != 0) atomicAdd(counts + slice_start + i, total);
    }
}

Status launch_tally(const Band *band, int64_t *counts, Error *error) {
    const Shape &shape = band->stage->in;
    int64_t total = value_count(&shape) * shape.channels, room = shared_memory_limit() / 4;
    int64_t slices = ceil_div(total, room), length = ceil_div(total, slices), copies = 1;
    while (copies < WARP && 2 * copies * length <= room / 2)
        copies *= 2;
    Counters layout = {uint32_t(value_count(&shape)), uint32_t(total), uint32_t(slices), uint32_t(length),
                       uint32_t(copies)};
    // A block should count many more samples than it has counters to clear.
    int64_t blocks = resident_blocks(ceil_div(band_in_samples(band), 4 * length * copies), 2);
    CUDA_TRY(cudaMemsetAsync(counts, 0, total * sizeof *counts, stream_of(band)));
    return with_layout<1, 2, 3, 4>(shape, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch(tally<T, channels>, {ceil_div(blocks, slices) * slices, THREADS, 4 * length * copies},
                      stream_of(band), error, reinterpret_cast<const T *>(band->in), band_in_samples(band),
                      layout, reinterpret_cast<unsigned long long *>(counts));
    });
}
