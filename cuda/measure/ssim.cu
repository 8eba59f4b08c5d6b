// SSIM is bound by double arithmetic, so all else is kept out of its way. The channels are laid side by side,
// and a block takes a strip of their columns, and goes down it RUN rows at a time. Each thread sums down one
// column, into shared memory. Each warp then takes one of those rows, and each of its threads RUN neighbouring
// windows, which share their loads.
#include "cuda/measure/ssim.cuh"

#include "cuda/core/divider.cuh"
#include "cuda/core/reduce.cuh"
#include "cuda/core/shared_place.cuh"

extern "C" {
#include "ops/measure/compare/pair.h"
#include "ops/measure/compare/ssim.h"
}

constexpr int RUN = 8, THREADS = RUN * WARP, HALO = SSIM_TAPS - 1, STRIP = THREADS - HALO, ROWS_A_BLOCK = 64;
// A thread's windows reach into this many runs of columns.
constexpr int RUNS_READ = (RUN + HALO - 1) / RUN + 1;

// RUN rows of these fill the 64 KB that every card has.
using Columns = double[MOMENTS][THREADS];

struct alignas(16) Couple {
    double at[2];
};

// In bytes. The couples of each run are shuffled, so that the threads of a warp meet different banks. The place
// of a couple is that of its run's first, XOR its distance from it.
static __device__ uint32_t offset_of(uint32_t column) {
    return (column ^ column / (2 * RUN) % (RUN / 2) * 2) % THREADS * sizeof(double);
}

struct Windows {
    int64_t down; // the rows of windows
    uint32_t strips, stride, channels;
    Divider width;
    SsimWindow window;
    // For the sums down and across. A whole number's bits are a double 2^1074 times smaller, and these undo
    // that, which spares converting any sample. Scaling by powers of two changes no rounding.
    SsimWindow scaled_down, scaled_across;
};

// A sample of each image. They are joined in a word only later, so that nothing waits for their loads.
struct Pair {
    uint32_t a, b;

    __device__ uint32_t word() const {
        return a + (b << 16);
    }
};

// What a pair adds to a moment.
template <class T>
__device__ auto term_of(uint32_t pair, int moment) {
    using Whole = std::conditional_t<sizeof(T) == 1, uint32_t, uint64_t>;
    Whole a = __byte_perm(pair, 0, 0x4410), b = __byte_perm(pair, 0, 0x4432);
    Whole squares = sizeof(T) == 1 ? __dp4a(pair, pair, 0U) : a * a + b * b;
    return moment == MOMENT_A ? a : moment == MOMENT_B ? b : moment == MOMENT_SQUARES ? squares : a * b;
}

// The double that has the bits of a whole number.
static __device__ double tiny(uint64_t whole) {
    double number;
    memcpy(&number, &whole, sizeof number);
    return number;
}

// One moment of a window's column. At 8 bits the sum is exact in any order, so two terms of the same weight can
// be added as integers. Doing that for all four moments would spill registers, and be slower.
template <class T>
__device__ double sum_column(const uint32_t *pairs, int moment, const SsimWindow &window) {
    auto term = [&](int tap) { return term_of<T>(pairs[tap], moment); };
    if (sizeof(T) == 1 && moment <= MOMENT_B) {
        double sum = window.weights[SSIM_RADIUS] * tiny(term(SSIM_RADIUS));
#pragma unroll
        for (int tap = 0; tap < SSIM_RADIUS; tap++)
            sum = fma(window.weights[tap], tiny(term(tap) + term(HALO - tap)), sum);
        return sum;
    }
    double sum = window.weights[0] * tiny(term(0));
#pragma unroll
    for (int tap = 1; tap < SSIM_TAPS; tap++) {
        double weight = window.weights[min(tap, HALO - tap)];
        sum = sizeof(T) == 1 ? fma(weight, tiny(term(tap)), sum) : sum + weight * tiny(term(tap));
    }
    return sum;
}

template <class T>
__device__ void sum_down(const uint32_t (&pairs)[HALO + RUN], const SsimWindow &window, uint32_t place) {
#pragma unroll
    for (int m = 0; m < MOMENTS; m++)
#pragma unroll
        for (int y = 0; y < RUN; y++)
            shared_at<Columns>(place)[y][m][0] = sum_column<T>(pairs + y, m, window);
}

// Returns the sum of those of the thread's windows that have a bit in `counted`.
static __device__ int64_t sum_run(const uint32_t (&runs)[RUNS_READ], uint32_t counted, const Windows &windows) {
    double moments[RUN][MOMENTS];
#pragma unroll
    for (int m = 0; m < MOMENTS; m++) {
        double columns[HALO + RUN];
#pragma unroll
        for (int i = 0; i < HALO + RUN; i += 2) {
            Couple couple = shared_at<Couple>(runs[i / RUN] ^ i % RUN * sizeof(double))[m * THREADS / 2];
            columns[i] = couple.at[0], columns[i + 1] = couple.at[1];
        }
#pragma unroll
        for (int x = 0; x < RUN; x++)
            moments[x][m] = sum_across(columns + x, 1, &windows.scaled_across);
    }
    int32_t halves[2] = {}; // the whole could overflow
#pragma unroll
    for (int x = 0; x < RUN; x++)
        halves[x % 2] += ssim_of(moments[x], &windows.window) * int(counted >> x & 1);
    return int64_t(halves[0]) + halves[1];
}

// A bit for each window of a run that lies within its strip and its channel.
static __device__ uint32_t whole_windows(const Windows &windows, uint32_t left, int first) {
    uint32_t bits = 0;
#pragma unroll 1
    for (int x = 0; x < min(RUN, STRIP - first); x++) {
        Quotient place = windows.width.divide(left + first + x);
        bits |= (place.whole < windows.channels && place.rest + HALO < windows.width.divisor) << x;
    }
    return bits;
}

template <class T>
__global__ void __launch_bounds__(THREADS, 2)
    add_ssim(const T *a, const T *b, Windows windows, int64_t *result) {
    int64_t top = blockIdx.x / windows.strips * int64_t(ROWS_A_BLOCK);
    uint32_t left = blockIdx.x % windows.strips * STRIP;
    int height = int(min64(ROWS_A_BLOCK, windows.down - top));
    Quotient own = windows.width.divide(min(left + threadIdx.x, windows.stride - 1));
    int64_t at = top * windows.stride + own.rest * windows.channels + own.whole;
    a += at, b += at;
    // The rows past the end repeat the last. No window that is counted has them.
    auto pair_in = [&](int y) {
        uint64_t offset = uint64_t(uint32_t(min(y, height + HALO - 1))) * windows.stride;
        return Pair{a[offset], b[offset]};
    };
    uint32_t pairs[HALO + RUN];
#pragma unroll
    for (int y = 0; y < HALO + RUN; y++)
        pairs[y] = pair_in(y).word();
    int64_t total = 0;
    int warp = threadIdx.x / WARP, left_window = threadIdx.x % WARP * RUN;
    uint32_t counted = pinned(whole_windows(windows, left, left_window));
    uint32_t column = shared_place(offset_of(threadIdx.x)), runs[RUNS_READ];
#pragma unroll
    for (int i = 0; i < RUNS_READ; i++)
        runs[i] = shared_place(warp * sizeof(Columns) + offset_of(left_window + i * RUN));
    for (int first = 0; first < height; first += RUN) {
        sum_down<T>(pairs, windows.scaled_down, column);
        __syncthreads();
        if (first + warp < height) total += sum_run(runs, counted, windows);
        // Loaded any sooner, these would take registers from the sums.
        Pair next[RUN];
#pragma unroll
        for (int y = 0; y < RUN; y++)
            next[y] = pair_in(first + RUN + HALO + y);
        __syncthreads();
#pragma unroll
        for (int y = 0; y < HALO + RUN; y++)
            pairs[y] = y < HALO ? pairs[RUN + y] : next[y - HALO].word();
    }
    total = warp_sum(total);
    if (threadIdx.x % WARP == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(result), static_cast<unsigned long long>(total));
}

Status launch_ssim(const Band *band, int64_t *total, Error *error) {
    const Shape &shape = band->stage->in;
    RowRange rows = ssim_rows(&shape, band->out_rows);
    SsimWindow window = *static_cast<const SsimWindow *>(band->stage->table);
    if (row_count(rows) == 0 || ssim_columns(&shape) == 0) return STATUS_OK;
    Windows windows = {row_count(rows),
                       uint32_t(ceil_div(row_samples(&shape) - HALO, STRIP)),
                       uint32_t(row_samples(&shape)),
                       uint32_t(shape.channels),
                       Divider(shape.width),
                       window};
    for (int tap = 0; tap < SSIM_TAPS; tap++) {
        windows.scaled_down.weights[tap] = ldexp(window.weights[tap], 1000);
        windows.scaled_across.weights[tap] = ldexp(window.weights[tap], 74);
    }
    Grid grid = {windows.strips * ceil_div(windows.down, ROWS_A_BLOCK), THREADS, sizeof(Columns[RUN])};
    return with_sample(shape, [&](auto sample) {
        using T = decltype(sample);
        return launch(add_ssim<T>, grid, stream_of(band), error,
                      reinterpret_cast<const T *>(reference_row(band, rows.first - SSIM_RADIUS)),
                      reinterpret_cast<const T *>(band_in_row(band, rows.first - SSIM_RADIUS)), windows, total);
    });
}
