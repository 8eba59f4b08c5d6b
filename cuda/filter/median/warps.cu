// Medians whose histogram is too large for a thread: a warp slides one down a column. Its 256 coarse bins lie
// in shared memory, and the 256 fine bins of each in the scratch, where those in use stay in the second-level
// cache.
#include "cuda/filter/median.cuh"

namespace median_warps_kernels {

constexpr int BINS = 256, BINS_A_LANE = BINS / WARP, WARPS_A_MULTIPROCESSOR = 16, RUNS_A_WARP = 8;
constexpr int64_t MAX_SCRATCH_BYTES = 256 << 20;

// Finds which of BINS bins holds `rank`, and makes that a rank within the bin.
__device__ uint32_t find_bin(const uint32_t *bins, uint32_t &rank) {
    const uint4 *own = reinterpret_cast<const uint4 *>(bins + threadIdx.x * BINS_A_LANE);
    uint4 low = own[0], high = own[1];
    uint32_t counts[BINS_A_LANE] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}, sum = 0;
    for (uint32_t count : counts)
        sum += count;
    uint32_t through = sum;
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        uint32_t earlier = __shfl_sync(ALL_LANES, through, threadIdx.x - distance);
        through += threadIdx.x >= distance ? earlier : 0;
    }
    uint32_t bin = threadIdx.x * BINS_A_LANE, below = through - sum, running = below;
    for (uint32_t count : counts) {
        running += count;
        if (running <= rank) bin++, below = running;
    }
    unsigned holder = __popc(__ballot_sync(ALL_LANES, through <= rank));
    rank -= __shfl_sync(ALL_LANES, below, holder);
    return __shfl_sync(ALL_LANES, bin, holder);
}

template <class T>
struct WarpHistogram {
    uint32_t *coarse, *fine;
    MedianRuns::Run run;

    __device__ uint32_t sample(const uint8_t *row, int offset) const {
        return __ldg(reinterpret_cast<const T *>(row) + plane_column(&run.plane, run.x + offset));
    }

    // Adds the whole window around row `y`, or with a sign of -1 takes it away.
    __device__ void count_window(int64_t y, int sign) const {
        RowRange window = window_rows(&run.plane, y);
        for (int64_t row = window.first; row < window.end; row++) {
            uint32_t weight = sign * row_repeats(&run.plane, y, row);
            for (int i = int(threadIdx.x) - run.plane.radius; i <= run.plane.radius; i += WARP) {
                uint32_t value = sample(plane_row(&run.plane, row), i);
                atomicAdd(coarse + value / BINS, weight);
                atomicAdd(fine + value, weight);
            }
        }
    }

    // Skipping what cancels spares flat areas their queues at one address.
    __device__ static void move_count(uint32_t *bins, uint32_t from, uint32_t to) {
        if (from == to) return;
        atomicAdd(bins + from, -1U);
        atomicAdd(bins + to, 1U);
    }

    __device__ void slide_to(int64_t y) const {
        int radius = run.plane.radius;
        const uint8_t *leaving = plane_row(&run.plane, y - radius - 1),
                      *entering = plane_row(&run.plane, y + radius);
        for (int i = int(threadIdx.x) - radius; i <= radius; i += WARP) {
            uint32_t from = sample(leaving, i), to = sample(entering, i);
            move_count(coarse, from / BINS, to / BINS);
            move_count(fine, from, to);
        }
    }

    __device__ uint32_t median() const {
        __syncwarp();
        uint32_t rank = median_rank(run.plane.radius), base = find_bin(coarse, rank) * BINS;
        uint32_t value = base + find_bin(fine + base, rank);
        __syncwarp();
        return value;
    }
};

// A block is one warp. `fine` starts as zeros, and each run leaves it so.
template <class T>
__global__ void __launch_bounds__(WARP) median_warps(MedianRuns runs, uint32_t *fine, int64_t fine_bins) {
    uint32_t *coarse = dynamic_shared<uint32_t>();
    for (int bin = threadIdx.x; bin < BINS; bin += WARP)
        coarse[bin] = 0;
    __syncwarp();
    for (int64_t index = blockIdx.x; index < runs.count; index += gridDim.x) {
        WarpHistogram<T> histogram = {coarse, fine + blockIdx.x * fine_bins, runs.at<T>(index)};
        RowRange rows = histogram.run.rows;
        uint8_t *out = histogram.run.out;
        histogram.count_window(rows.first, 1);
        for (int64_t y = rows.first; y < rows.end; y++, out += runs.plane.stride) {
            if (y > rows.first) histogram.slide_to(y);
            uint32_t median = histogram.median();
            if (threadIdx.x == 0) *reinterpret_cast<T *>(out) = T(median);
        }
        histogram.count_window(rows.end - 1, -1);
    }
}

} // namespace median_warps_kernels

Status launch_median_warps(const Band *band, Error *error) {
    using namespace median_warps_kernels;
    int64_t fine_bins = round_up(band->stage->in.maxval + 1, BINS), bytes_a_warp = fine_bins * sizeof(uint32_t);
    int64_t warps = resident_blocks(MAX_SCRATCH_BYTES / bytes_a_warp, WARPS_A_MULTIPROCESSOR);
    MedianRuns runs(band, warps * RUNS_A_WARP);
    warps = min64(warps, runs.count);
    TRY(buffer_reserve(band->scratch, warps * bytes_a_warp, error));
    CUDA_TRY(cudaMemsetAsync(band->scratch->data, 0, warps * bytes_a_warp, stream_of(band)));
    return with_sample(band->stage->in, [&](auto sample) {
        return launch(median_warps<decltype(sample)>, {warps, WARP, BINS * sizeof(uint32_t)}, stream_of(band),
                      error, runs, reinterpret_cast<uint32_t *>(band->scratch->data), fine_bins);
    });
}
