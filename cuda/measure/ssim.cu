// SSIM is bound by double arithmetic, so all else is kept out of its way. A block takes one channel of a strip
// of columns, and goes down it RUN rows at a time. Each thread sums down one column, into shared memory. Each
// warp then takes one of those rows, and each of its threads RUN neighbouring windows, which share their loads.
#include "cuda/measure/ssim.cuh"

#include "cuda/core/reduce.cuh"

extern "C" {
#include "ops/measure/compare/pair.h"
#include "ops/measure/compare/ssim.h"
}

constexpr int RUN = 8, THREADS = RUN * WARP, HALO = SSIM_TAPS - 1, STRIP = THREADS - HALO, ROWS_A_BLOCK = 64;

// RUN rows of these fill the 64 KB that every card has.
using Columns = double[MOMENTS][THREADS];

// Shuffles the columns of each run, so that the threads of a warp meet different banks.
static __device__ unsigned slot_of(unsigned column) {
    return (column ^ column / (2 * RUN) % RUN) % THREADS;
}

struct Windows {
    int64_t stride, across, down, strips; // `across` and `down` count one channel's windows
    int channels;
    SsimWindow window;
    // For the sums down and across. A whole number's bits are a double 2^1074 times smaller, and these undo
    // that, which spares converting any sample. Scaling by powers of two changes no rounding.
    SsimWindow scaled_down, scaled_across;
};

// `pair` holds a sample of each image.
template <class T>
__device__ double tiny_term(uint32_t pair, int moment) {
    using Whole = std::conditional_t<sizeof(T) == 1, uint32_t, uint64_t>;
    Whole a = pair & 0xffff, b = pair >> 16;
    uint64_t bits = moment == MOMENT_A         ? a
                    : moment == MOMENT_B       ? b
                    : moment == MOMENT_SQUARES ? a * a + b * b
                                               : a * b;
    double term;
    memcpy(&term, &bits, sizeof term);
    return term;
}

template <class T>
__device__ void sum_down(const uint32_t (&pairs)[HALO + RUN], const SsimWindow &window, Columns *rows) {
#pragma unroll
    for (int m = 0; m < MOMENTS; m++)
#pragma unroll
        for (int y = 0; y < RUN; y++) {
            double sum = window.weights[0] * tiny_term<T>(pairs[y], m);
#pragma unroll
            for (int tap = 1; tap < SSIM_TAPS; tap++) {
                double weight = window.weights[min(tap, HALO - tap)], term = tiny_term<T>(pairs[y + tap], m);
                sum = sizeof(T) == 1 ? fma(weight, term, sum) : sum + weight * term;
            }
            rows[y][m][slot_of(threadIdx.x)] = sum;
        }
}

// Returns the sum of the first `count` of the thread's windows.
static __device__ int64_t sum_run(const Columns &row, int count, const Windows &windows) {
    double moments[RUN][MOMENTS];
#pragma unroll
    for (int m = 0; m < MOMENTS; m++) {
        double columns[HALO + RUN];
#pragma unroll
        for (int i = 0; i < HALO + RUN; i++)
            columns[i] = row[m][slot_of(threadIdx.x % WARP * RUN + i)];
#pragma unroll
        for (int x = 0; x < RUN; x++)
            moments[x][m] = sum_across(columns + x, 1, &windows.scaled_across);
    }
    int64_t total = 0;
#pragma unroll
    for (int x = 0; x < RUN; x++)
        if (x < count) total += ssim_of(moments[x], &windows.window);
    return total;
}

template <class T>
__global__ void __launch_bounds__(THREADS, 2)
    add_ssim(const T *a, const T *b, Windows windows, int64_t *result) {
    Columns *rows = dynamic_shared<Columns>();
    int64_t tile = blockIdx.x / windows.channels, left = tile % windows.strips * STRIP;
    int64_t top = tile / windows.strips * ROWS_A_BLOCK;
    int width = int(min64(STRIP, windows.across - left)), height = int(min64(ROWS_A_BLOCK, windows.down - top));
    int64_t at = top * windows.stride + (left + min(int(threadIdx.x), width + HALO - 1)) * windows.channels +
                 blockIdx.x % windows.channels;
    a += at, b += at;
    // The rows past the end repeat the last. No window that is counted has them.
    T next_a[RUN], next_b[RUN];
    auto fetch = [&](int y, int slot) {
        uint64_t offset = uint64_t(uint32_t(min(y, height + HALO - 1))) * uint32_t(windows.stride);
        next_a[slot] = a[offset], next_b[slot] = b[offset];
    };
    uint32_t pairs[HALO + RUN];
#pragma unroll
    for (int y = 0; y < HALO; y++)
        pairs[RUN + y] = a[y * windows.stride] | uint32_t(b[y * windows.stride]) << 16;
#pragma unroll
    for (int y = 0; y < RUN; y++)
        fetch(HALO + y, y);
    int64_t total = 0;
    int warp = threadIdx.x / WARP, count = width - int(threadIdx.x % WARP) * RUN;
    for (int first = 0; first < height; first += RUN) {
#pragma unroll
        for (int y = 0; y < HALO + RUN; y++)
            pairs[y] = y < HALO ? pairs[RUN + y] : next_a[y - HALO] | uint32_t(next_b[y - HALO]) << 16;
#pragma unroll
        for (int y = 0; y < RUN; y++)
            fetch(first + RUN + HALO + y, y);
        sum_down<T>(pairs, windows.scaled_down, rows);
        __syncthreads();
        if (count > 0 && first + warp < height) total += sum_run(rows[warp], count, windows);
        __syncthreads();
    }
    total = warp_sum(total);
    if (threadIdx.x % WARP == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(result), static_cast<unsigned long long>(total));
}

Status launch_ssim(const Band *band, int64_t *total, Error *error) {
    const Shape &shape = band->stage->in;
    RowRange rows = ssim_rows(&shape, band->out_rows);
    SsimWindow window = *static_cast<const SsimWindow *>(band->stage->table);
    Windows windows = {row_samples(&shape), ssim_columns(&shape),
                       row_count(rows),     ceil_div(ssim_columns(&shape), STRIP),
                       shape.channels,      window};
    if (windows.down == 0) return STATUS_OK;
    for (int tap = 0; tap < SSIM_TAPS; tap++) {
        windows.scaled_down.weights[tap] = ldexp(window.weights[tap], 1000);
        windows.scaled_across.weights[tap] = ldexp(window.weights[tap], 74);
    }
    Grid grid = {windows.strips * ceil_div(windows.down, ROWS_A_BLOCK) * shape.channels, THREADS,
                 sizeof(Columns[RUN])};
    return with_sample(shape, [&](auto sample) {
        using T = decltype(sample);
        return launch(add_ssim<T>, grid, stream_of(band), error,
                      reinterpret_cast<const T *>(reference_row(band, rows.first - SSIM_RADIUS)),
                      reinterpret_cast<const T *>(band_in_row(band, rows.first - SSIM_RADIUS)), windows, total);
    });
}
