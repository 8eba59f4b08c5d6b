// Plain loops in place of the CUB and Thrust calls that the kernels make, written from their documentation.
#pragma once

#include <math.h>

#include <type_traits>

// Small, so that the tests' arrays are cut into chunks too.
constexpr int CUB_CHUNK = 20000;

namespace thrust {

template <class Function>
struct Tabulated {
    Function function;
    int64_t first;

    auto operator[](int64_t i) const {
        return function(first + i);
    }
    Tabulated operator+(int64_t distance) const {
        return {function, first + distance};
    }
};

template <class T>
struct counting_iterator {
    T first;

    explicit counting_iterator(T start) : first(start) {}
    T operator[](int64_t i) const {
        return first + i;
    }
    counting_iterator operator+(int64_t distance) const {
        return counting_iterator(first + distance);
    }
};

template <class Function>
Tabulated<Function> make_transform_iterator(counting_iterator<int64_t> counter, Function function) {
    return {function, counter.first};
}

namespace cuda {
struct Policy {
    cudaStream_t stream = nullptr;

    Policy on(cudaStream_t chosen) const {
        return {chosen};
    }
};
constexpr Policy par;
} // namespace cuda

template <class In, class Out, class Add>
void scan_with(In in, int64_t count, Out *out, std::common_type_t<Out> sum, Add add, bool inclusive) {
    for (int64_t i = 0; i < count; i++) {
        Out next = add(sum, in[i]);
        out[i] = inclusive ? next : sum;
        sum = next;
    }
}

template <class In, class Add>
void inclusive_scan(cuda::Policy policy, In in, In end, int64_t *out, Add add) {
    shim_on_card(policy.stream, [&] { scan_with(in, end.first - in.first, out, 0, add, true); });
}

template <class In, class Add>
void exclusive_scan(cuda::Policy policy, In in, In end, int64_t *out, int64_t start, Add add) {
    shim_on_card(policy.stream, [&] { scan_with(in, end.first - in.first, out, start, add, false); });
}

} // namespace thrust

namespace cub {

// Asks for some scratch and spoils it, as the real one would.
template <class Work>
cudaError_t with_scratch(void *scratch, size_t &size, cudaStream_t stream, Work work) {
    size = 1000;
    if (!scratch) return cudaSuccess;
    return shim_on_card(stream, [&] {
        memset(scratch, 0xee, size);
        work();
    });
}

// Counts are `int`, as in the oldest toolkit that we support. Only its sort takes more.
struct DeviceScan {
    template <class In, class Out, class Add>
    static cudaError_t InclusiveScan(void *scratch, size_t &size, In in, Out *out, Add add, int count,
                                     cudaStream_t stream) {
        return with_scratch(scratch, size, stream, [&] {
            for (int i = 0; i < count; i++)
                out[i] = i == 0 ? Out(in[0]) : Out(add(out[i - 1], in[i]));
        });
    }

    template <class In, class Out, class Add, class T>
    static cudaError_t ExclusiveScan(void *scratch, size_t &size, In in, Out *out, Add add, T start, int count,
                                     cudaStream_t stream) {
        return with_scratch(scratch, size, stream,
                            [&] { thrust::scan_with(in, count, out, start, add, false); });
    }
};

struct DeviceReduce {
    template <class In, class Out, class Add, class T>
    static cudaError_t Reduce(void *scratch, size_t &size, In in, Out *out, int count, Add add, T start,
                              cudaStream_t stream) {
        return with_scratch(scratch, size, stream, [&] {
            *out = start;
            for (int64_t i = 0; i < count; i++)
                *out = add(*out, in[i]);
        });
    }
};

struct DeviceSelect {
    template <class In, class Out, class Test>
    static cudaError_t If(void *scratch, size_t &size, In in, Out out, int64_t *kept, int count, Test test,
                          cudaStream_t stream) {
        return with_scratch(scratch, size, stream, [&] {
            *kept = 0;
            for (int64_t i = 0; i < count; i++)
                if (test(in[i])) out[(*kept)++] = in[i];
        });
    }
};

// A stable sort by the bits from `first_bit` to before `end_bit`.
template <class T>
void sort_keys(T *keys, int64_t count, int first_bit, int end_bit);

struct DeviceRadixSort {
    template <class T>
    static cudaError_t SortKeys(void *scratch, size_t &size, const T *in, T *out, int64_t count, int first_bit,
                                int end_bit, cudaStream_t stream) {
        return with_scratch(scratch, size, stream, [&] {
            for (int64_t i = 0; i < count; i++)
                out[i] = in[i];
            sort_keys(out, count, first_bit, end_bit);
        });
    }
};

// Each thread has a run of the keys, before and after.
template <class Key, int THREADS, int EACH>
struct BlockRadixSort {
    struct TempStorage {
        Key keys[THREADS * EACH];
    } & storage;

    explicit BlockRadixSort(TempStorage &room) : storage(room) {}

    void Sort(Key (&own)[EACH], int first_bit, int end_bit) {
        memcpy(storage.keys + threadIdx.x * EACH, own, sizeof own);
        __syncthreads();
        if (threadIdx.x == 0) sort_keys(storage.keys, THREADS * EACH, first_bit, end_bit);
        __syncthreads();
        memcpy(own, storage.keys + threadIdx.x * EACH, sizeof own);
    }
};

} // namespace cub
