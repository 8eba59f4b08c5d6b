// Tree reductions. A block of 512 threads adds 512 numbers in nine steps, and the blocks' sums go round again.
// Floats are added as floats, so the result is near the default's and not equal to it.
#include "cuda/core/toolkit.cuh"
#include "cuda/methods/methods.cuh"

#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#endif

extern "C" {
#include "ops/array/sum.h"
}

constexpr unsigned BLOCK = 512;

// Interleaved: threads 0, 2, 4... add, then 0, 4, 8... Every warp stays busy, with ever fewer lanes working.
struct Interleaved {
    template <class T>
    static __device__ void reduce(T *values) {
        for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
            __syncthreads();
            if (threadIdx.x % (2 * stride) == 0) values[threadIdx.x] += values[threadIdx.x + stride];
        }
    }
};

struct InterleavedByShifts {
    template <class T>
    static __device__ void reduce(T *values) {
        for (unsigned stride = 1; stride < blockDim.x; stride <<= 1) {
            __syncthreads();
            if (threadIdx.x % (stride << 1) == 0) values[threadIdx.x] += values[threadIdx.x + stride];
        }
    }
};

// Sequential: the first half adds the second, then the first quarter... Whole warps work or rest.
struct Sequential {
    template <class T>
    static __device__ void reduce(T *values) {
        for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
            __syncthreads();
            if (threadIdx.x < stride) values[threadIdx.x] += values[threadIdx.x + stride];
        }
    }
};

// Every `step`th sample. An int64 is summed in two halves, so that no sum overflows.
template <class T>
struct Terms {
    const uint8_t *first;
    SampleType type;
    int64_t count;
    int step = 1;
    enum Part { WHOLE, LOW, HIGH } part = WHOLE;

    __host__ __device__ T operator()(int64_t i) const {
        if (i >= count) return 0;
        if constexpr (std::is_same_v<T, float>) {
            return reinterpret_cast<const float *>(first)[i * step];
        } else {
            int64_t value = integer_sample(first, i * step, type);
            return part == LOW ? low_half(value) : part == HIGH ? high_half(value) : value;
        }
    }
};

template <class T, class Addressing>
__global__ void reduce_in_shared(Terms<T> terms, T *, T *sums) {
    __shared__ T values[BLOCK];
    values[threadIdx.x] = terms(thread_index());
    Addressing::reduce(values);
    if (threadIdx.x == 0) sums[blockIdx.x] = values[0];
}

// A tree overwrites its numbers, and the input must survive, so each block first copies its own to `work`.
template <class T, class Addressing>
__global__ void reduce_in_global(Terms<T> terms, T *work, T *sums) {
    T *values = work + int64_t(blockIdx.x) * BLOCK;
    values[threadIdx.x] = terms(thread_index());
    Addressing::reduce(values);
    if (threadIdx.x == 0) sums[blockIdx.x] = values[0];
}

template <class T, class Total>
__global__ void store_total(const T *sum, Total *total) {
    *total = *sum;
}

template <class T>
static auto kernel_for(int method) {
    return method == SUM_SHARED_INTERLEAVED         ? reduce_in_shared<T, Interleaved>
           : method == SUM_SHARED_INTERLEAVED_SHIFT ? reduce_in_shared<T, InterleavedByShifts>
           : method == SUM_SHARED_SEQUENTIAL        ? reduce_in_shared<T, Sequential>
           : method == SUM_GLOBAL_INTERLEAVED       ? reduce_in_global<T, Interleaved>
                                                    : reduce_in_global<T, Sequential>;
}

template <class T, class Total>
static Status reduce_by_trees(const Band *band, int method, Terms<T> terms, Total *total, Error *error) {
    int64_t blocks = ceil_div(terms.count, BLOCK),
            work_length = method >= SUM_GLOBAL_INTERLEAVED ? blocks * BLOCK : 0;
    TRY(buffer_reserve(band->scratch, (work_length + 2 * blocks + 8) * int64_t(sizeof(T)), error));
    T *work = reinterpret_cast<T *>(band->scratch->data), *sums = work + work_length;
    for (;; sums += blocks, blocks = ceil_div(blocks, BLOCK)) {
        TRY(launch(kernel_for<T>(method), {blocks, BLOCK}, stream_of(band), error, terms, work, sums));
        if (blocks == 1) return launch(store_total<T, Total>, {1, 1}, stream_of(band), error, sums, total);
        terms = {reinterpret_cast<const uint8_t *>(sums), SAMPLE_I64, blocks};
    }
}

struct Add {
    template <class A, class B>
    __host__ __device__ auto operator()(A a, B b) const {
        return a + b;
    }
};

template <class Total>
__global__ void add_to_total(const Total *sum, Total *total) {
    *total += *sum;
}

template <class T, class Input, class Total>
static Status reduce_with_cub(const Band *band, Input input, int64_t terms, Total *total, Error *error) {
    return for_each_chunk(terms, [&](int64_t first, int count) {
        auto sum = [&] { return first == 0 ? total : reinterpret_cast<Total *>(band->scratch->data); };
        TRY(call_cub(band, sizeof(Total), 0, error, [&](void *scratch, size_t &size) {
            return cub::DeviceReduce::Reduce(scratch, size, input + first, sum(), count, Add(), T(0),
                                             stream_of(band));
        }));
        return first == 0 ? STATUS_OK
                          : launch(add_to_total<Total>, {1, 1}, stream_of(band), error, sum(), total);
    });
}

template <class T, class Total>
static Status reduce(const Band *band, Terms<T> terms, Total *total, Error *error) {
    int method = static_cast<const SumParams *>(band->stage->params)->method.index;
    if (method != SUM_CUB) return reduce_by_trees(band, method, terms, total, error);
    auto with_cub = [&](auto input) { return reduce_with_cub<T>(band, input, terms.count, total, error); };
    // Given a plain pointer, CUB loads 16 bytes at a time.
    using Plain = std::conditional_t<std::is_same_v<T, float>, float, int32_t>;
    if (terms.step == 1 && sample_bytes(terms.type) == 4)
        return with_cub(reinterpret_cast<const Plain *>(terms.first));
    return with_cub(tabulate(terms));
}

Status sum_by_method(const Band *band, Error *error) {
    using Numbers = Terms<int64_t>;
    SampleType type = band->stage->in.type;
    int step = static_cast<const SumParams *>(band->stage->params)->by_channel ? band->stage->in.channels : 1;
    int64_t count = band_in_samples(band) / step;
    auto *result = reinterpret_cast<SumPartial *>(band->out);
    for (int c = 0; c < step; c++) {
        const uint8_t *first = band->in + c * sample_bytes(type);
        if (type == SAMPLE_F32) {
            TRY(reduce(band, Terms<float>{first, type, count, step}, &result->floats[c], error));
        } else if (type == SAMPLE_I64) {
            TRY(reduce(band, Numbers{first, type, count, step, Numbers::LOW}, &result->low[c], error));
            TRY(reduce(band, Numbers{first, type, count, step, Numbers::HIGH}, &result->high[c], error));
        } else {
            TRY(reduce(band, Numbers{first, type, count, step}, &result->low[c], error));
        }
    }
    return STATUS_OK;
}
