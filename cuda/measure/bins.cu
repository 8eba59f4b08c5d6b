// The histogram of int32 and float32: one read of each sample, counted in shared memory where the bins fit.
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/measure/bins.h"
}

namespace bins_kernels {

constexpr int THREADS = 768; // a multiple of every channel count, so a thread stays in one channel
constexpr int SHARED_BINS = 8192;

static __global__ void count_in_bins(const void *samples, Shape shape, int64_t count, Bins bins,
                                     unsigned long long *counts) {
    __shared__ uint32_t block_counts[SHARED_BINS];
    for (int i = threadIdx.x; i < SHARED_BINS; i += THREADS)
        block_counts[i] = 0;
    __syncthreads();
    int64_t first_bin = threadIdx.x % shape.channels * bins.stride;
    for (int64_t i = thread_index(); i < count; i += grid_threads()) {
        int64_t bin = bin_of(real_sample(samples, i, shape.type), bins);
        if (bin < 0) continue;
        if (first_bin + bin < SHARED_BINS)
            atomicAdd(block_counts + first_bin + bin, 1U);
        else
            atomicAdd(counts + first_bin + bin, 1ULL);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < SHARED_BINS; i += THREADS)
        if (block_counts[i] != 0) atomicAdd(counts + i, static_cast<unsigned long long>(block_counts[i]));
}

static Status launch_bins(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    int64_t count = band_in_samples(band);
    CUDA_TRY(cudaMemsetAsync(band->out, 0, stage->partial_bytes, stream_of(band)));
    return launch(count_in_bins, {resident_blocks(ceil_div(count, SHARED_BINS), 2), THREADS}, stream_of(band),
                  error, band->in, stage->in, count, *static_cast<const Bins *>(stage->params),
                  reinterpret_cast<unsigned long long *>(band->out));
}

LAUNCHER(bins_op, launch_bins);

} // namespace bins_kernels
