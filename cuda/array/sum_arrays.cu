// sum over arrays: one read of each number. Integers are exact; floats follow the fixed order in
// ops/array/sum.h.
#include "cuda/array/sum_arrays.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/reduce.cuh"

extern "C" {
#include "ops/array/sum.h"
}

namespace sum_arrays_kernels {

constexpr int PER_THREAD = 4, THREADS = FLOAT_LANES / PER_THREAD;

template <class T>
struct alignas(PACK_BYTES) Four {
    T at[PER_THREAD];
};

// Calls add(k, number) down this thread's four lanes of the block's chunk.
template <class T, class Add>
__device__ void walk_chunk(const T *numbers, int64_t count, Add add) {
    int64_t first = int64_t(blockIdx.x) * FLOAT_CHUNK + threadIdx.x * PER_THREAD;
    if (int64_t(blockIdx.x + 1) * FLOAT_CHUNK <= count) {
#pragma unroll 8
        for (int row = 0; row < FLOAT_ROWS; row++) {
            Four<T> four = *reinterpret_cast<const Four<T> *>(numbers + first + row * FLOAT_LANES);
#pragma unroll
            for (int k = 0; k < PER_THREAD; k++)
                add(k, four.at[k]);
        }
        return;
    }
    for (; first < count; first += FLOAT_LANES) {
#pragma unroll
        for (int k = 0; k < PER_THREAD; k++)
            if (first + k < count) add(k, numbers[first + k]);
    }
}

template <class T>
__global__ void __launch_bounds__(THREADS) sum_float_chunks(const T *numbers, int64_t count, double *sums) {
    __shared__ double lanes[FLOAT_LANES];
    double mine[PER_THREAD] = {};
    walk_chunk(numbers, count, [&](int k, T number) { mine[k] += double(number); });
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        lanes[threadIdx.x * PER_THREAD + k] = mine[k];
    for (int half = FLOAT_LANES / 2; half >= FLOAT_SUMS; half /= 2) {
        __syncthreads();
        for (int i = threadIdx.x; i < half; i += THREADS)
            lanes[i] += lanes[half + i];
    }
    if (threadIdx.x < FLOAT_SUMS) sums[int64_t(blockIdx.x) * FLOAT_SUMS + threadIdx.x] = lanes[threadIdx.x];
}

template <class T>
__global__ void __launch_bounds__(THREADS)
    sum_integer_chunks(const T *numbers, int64_t count, int channels, SumPartial *result) {
    constexpr bool SPLIT = sizeof(T) == 8;
    int64_t low[PER_THREAD] = {}, high[PER_THREAD] = {};
    walk_chunk(numbers, count, [&](int k, T number) {
        low[k] += SPLIT ? low_half(number) : number;
        high[k] += SPLIT ? high_half(number) : 0;
    });
    auto add_to = [&](int64_t *total, const int64_t *lanes, int channel) {
        unsigned long long mine = 0;
#pragma unroll
        for (int k = 0; k < PER_THREAD; k++)
            mine += int(threadIdx.x * PER_THREAD + k) % channels == channel ? lanes[k] : 0;
        mine = block_sum(mine);
        if (threadIdx.x == 0) atomicAdd(reinterpret_cast<unsigned long long *>(total), mine);
    };
    for (int c = 0; c < channels; c++) {
        add_to(&result->low[c], low, c);
        if (SPLIT) add_to(&result->high[c], high, c);
    }
}

template <class T>
static Status sum_floats(const Band *band, const T *numbers, int64_t count, double *sums, Error *error) {
    int64_t chunks = ceil_div(count, FLOAT_CHUNK);
    if (chunks == 1) sums = reinterpret_cast<SumPartial *>(band->out)->floats;
    TRY(launch(sum_float_chunks<T>, {chunks, THREADS}, stream_of(band), error, numbers, count, sums));
    if (chunks <= 1) return STATUS_OK;
    return sum_floats<double>(band, sums, chunks * FLOAT_SUMS, sums + chunks * FLOAT_SUMS, error);
}

template <class T>
static Status sum_integers(const Band *band, int64_t count, Error *error) {
    bool by_channel = static_cast<const SumParams *>(band->stage->params)->by_channel;
    return launch(sum_integer_chunks<T>, {ceil_div(count, FLOAT_CHUNK), THREADS}, stream_of(band), error,
                  reinterpret_cast<const T *>(band->in), count, by_channel ? band->stage->in.channels : 1,
                  reinterpret_cast<SumPartial *>(band->out));
}

} // namespace sum_arrays_kernels

Status launch_sum_array(const Band *band, Error *error) {
    using namespace sum_arrays_kernels;
    int64_t count = band_in_samples(band);
    if (band->stage->in.type == SAMPLE_I32) return sum_integers<int32_t>(band, count, error);
    if (band->stage->in.type == SAMPLE_I64) return sum_integers<int64_t>(band, count, error);
    TRY(buffer_reserve(band->scratch, float_sums_bytes(count), error));
    return sum_floats(band, reinterpret_cast<const float *>(band->in), count,
                      reinterpret_cast<double *>(band->scratch->data), error);
}
