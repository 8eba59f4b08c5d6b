// Large 8-bit medians, by Huang's method: each thread slides a histogram of its own down a column. It keeps its
// last median and the count below that, so the next median is a few bins away.
#include "cuda/filter/median.cuh"

namespace median_threads_kernels {

constexpr int THREADS = 64, BINS = 256, RUNS_A_MULTIPROCESSOR = 2048;

// Two 16-bit counts an int, and every thread in a bank of its own. Nobody shares a count: the updates are
// atomic because one such instruction replaces a load and a store, and nothing waits for it.
struct ThreadHistogram {
    uint32_t *pairs;
    uint32_t median = 0, below = 0;

    __device__ void add(uint32_t value, uint32_t weight) {
        atomicAdd(pairs + value / 2 * THREADS, weight << value % 2 * 16);
        below += value < median ? weight : 0;
    }

    __device__ uint32_t count(uint32_t value) const {
        return pairs[value / 2 * THREADS] >> value % 2 * 16 & 0xffff;
    }

    __device__ uint32_t select(uint32_t rank) {
        while (below > rank)
            below -= count(--median);
        for (uint32_t here = count(median); below + here <= rank; here = count(++median))
            below += here;
        return median;
    }
};

// Loads go out in batches: shared memory leaves room for too few warps to hide them one by one.
__device__ void count_row(ThreadHistogram &histogram, const MedianRuns::Run &run, int64_t y, uint32_t weight) {
    const MedianPlane &plane = run.plane;
    const uint8_t *row = plane_row(&plane, y);
    int left = run.x - plane.radius, right = run.x + plane.radius;
    int first = max(left, 0), last = min(right, plane.width - 1);
    if (left < first) histogram.add(__ldg(row), weight * (first - left));
    if (right > last) histogram.add(__ldg(row + last * plane.channels), weight * (right - last));
    const uint8_t *sample = row + first * plane.channels;
#pragma unroll 8
    for (int i = 0; i <= last - first; i++)
        histogram.add(__ldg(sample + i * plane.channels), weight);
}

__global__ void __launch_bounds__(THREADS) median_threads(MedianRuns runs) {
    __shared__ uint32_t pairs[BINS / 2][THREADS];
    if (thread_index() >= runs.count) return;
    for (auto &pair : pairs)
        pair[threadIdx.x] = 0;
    ThreadHistogram histogram = {&pairs[0][threadIdx.x]};
    MedianRuns::Run run = runs.at<uint8_t>(thread_index());
    int radius = run.plane.radius;
    RowRange window = window_rows(&run.plane, run.rows.first);
    for (int64_t row = window.first; row < window.end; row++)
        count_row(histogram, run, row, row_repeats(&run.plane, run.rows.first, row));
    for (int64_t y = run.rows.first; y < run.rows.end; y++, run.out += run.plane.stride) {
        if (y > run.rows.first) {
            count_row(histogram, run, y - radius - 1, -1U);
            count_row(histogram, run, y + radius, 1);
        }
        *run.out = uint8_t(histogram.select(median_rank(radius)));
    }
}

} // namespace median_threads_kernels

Status launch_median_threads(const Band *band, Error *error) {
    using namespace median_threads_kernels;
    MedianRuns runs(band, resident_blocks(INT32_MAX, RUNS_A_MULTIPROCESSOR));
    return launch(median_threads, {ceil_div(runs.count, THREADS), THREADS}, stream_of(band), error, runs);
}
