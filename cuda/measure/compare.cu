// compare: one kernel for the differences, and one for SSIM, which is bound by double arithmetic.
#include "cuda/core/launcher.cuh"
#include "cuda/core/reduce.cuh"

extern "C" {
#include "ops/measure/compare.h"
}

constexpr int THREADS = 256, ROWS_A_BLOCK = 16;

static __device__ void add_across_block(void *total, unsigned long long mine) {
    mine = block_sum(mine);
    if (threadIdx.x == 0 && mine != 0) atomicAdd(static_cast<unsigned long long *>(total), mine);
}

template <class T, int CHANNELS>
__global__ void add_differences(const T *a, const T *b, int64_t pixels, ComparePartial *result) {
    unsigned long long differing = 0, squares = 0;
    uint32_t largest = 0;
#pragma unroll 4
    for (int64_t i = thread_index(); i < pixels; i += grid_threads()) {
        uint32_t any = 0;
#pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            uint32_t gap = abs(int(a[i * CHANNELS + c]) - int(b[i * CHANNELS + c]));
            any |= gap;
            largest = max(largest, gap);
            squares += gap * gap;
        }
        differing += any != 0;
    }
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        largest = max(largest, __shfl_down_sync(ALL_LANES, largest, distance));
    if (threadIdx.x % WARP == 0)
        atomicMax(reinterpret_cast<unsigned long long *>(&result->largest),
                  static_cast<unsigned long long>(largest));
    add_across_block(&result->differing, differing);
    add_across_block(&result->squares, squares);
}

struct Windows {
    int64_t stride, across, down, strips; // `across` and `down` count the windows
    int channels, strip;
};

// A thread goes down one column and keeps the window's rows in registers; the sums across go through shared
// memory. The last threads of a block only feed their neighbours.
template <class T>
__global__ void __launch_bounds__(THREADS)
    add_ssim(const T *a, const T *b, Windows windows, SsimWindow window, ComparePartial *result) {
    __shared__ double columns[4][THREADS];
    int64_t x = blockIdx.x % windows.strips * windows.strip + threadIdx.x,
            top = blockIdx.x / windows.strips * ROWS_A_BLOCK;
    int64_t at = top * windows.stride + min64(x, windows.stride - 1), total = 0;
    Moments rows[SSIM_TAPS] = {};
    for (int y = 1 - SSIM_TAPS; y < min64(ROWS_A_BLOCK, windows.down - top); y++, at += windows.stride) {
#pragma unroll
        for (int tap = 1; tap < SSIM_TAPS; tap++)
            rows[tap - 1] = rows[tap];
        rows[SSIM_TAPS - 1] = moments_of(a[at], b[at]);
        if (y < 0) continue;
        Moments sum = {};
#pragma unroll
        for (int tap = 0; tap < SSIM_TAPS; tap++)
            sum = moments_add(sum, window.weights[tap], rows[tap]);
        __syncthreads();
        columns[0][threadIdx.x] = sum.a, columns[1][threadIdx.x] = sum.b;
        columns[2][threadIdx.x] = sum.squares, columns[3][threadIdx.x] = sum.product;
        __syncthreads();
        if (int(threadIdx.x) >= windows.strip || x >= windows.across) continue;
        sum = {};
#pragma unroll
        for (int tap = 0; tap < SSIM_TAPS; tap++) {
            int i = int(threadIdx.x) + tap * windows.channels;
            sum = moments_add(sum, window.weights[tap],
                              {columns[0][i], columns[1][i], columns[2][i], columns[3][i]});
        }
        total += ssim_of(sum, &window);
    }
    add_across_block(&result->ssim, total);
}

static Status launch_compare(const Band *band, Error *error) {
    const Shape &shape = band->stage->in;
    auto *result = reinterpret_cast<ComparePartial *>(band->out);
    RowRange rows = ssim_rows(&shape, band->out_rows);
    int strip = THREADS - (SSIM_TAPS - 1) * shape.channels;
    int64_t across = ssim_row_samples(&shape), pixels = band_out_pixels(band);
    Windows windows = {row_samples(&shape),     across,         row_count(rows),
                       ceil_div(across, strip), shape.channels, strip};
    CUDA_TRY(cudaMemsetAsync(result, 0, sizeof *result, stream_of(band)));
    return with_layout<1, 2, 3, 4>(shape, [&](auto sample, auto channels) {
        using T = decltype(sample);
        auto a = [&](int64_t y) { return reinterpret_cast<const T *>(band->operand) + y * windows.stride; };
        auto b = [&](int64_t y) { return reinterpret_cast<const T *>(band_in_row(band, y)); };
        TRY(launch(add_differences<T, channels>, {resident_blocks(ceil_div(pixels, THREADS), 8), THREADS},
                   stream_of(band), error, a(band->out_rows.first), b(band->out_rows.first), pixels, result));
        if (windows.down == 0) return STATUS_OK;
        return launch(add_ssim<T>, {windows.strips * ceil_div(windows.down, ROWS_A_BLOCK), THREADS},
                      stream_of(band), error, a(rows.first - SSIM_RADIUS), b(rows.first - SSIM_RADIUS), windows,
                      static_cast<const CompareParams *>(band->stage->params)->window, result);
    });
}

LAUNCHER(compare_op, launch_compare);
