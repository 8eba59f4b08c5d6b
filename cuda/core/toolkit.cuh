// Calls into CUB and Thrust. Under the tests' host shim, plain loops stand in for both.
#pragma once

#include "cuda/core/launch.cuh"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// The scans, selections and reductions of CUDA 12.0 count in `int`, so longer arrays go in chunks of this many.
constexpr int CUB_CHUNK = 1 << 30;
#endif

// An iterator over function(0), function(1) and so on.
template <class Function>
auto tabulate(Function function) {
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), function);
}

// CUB is called twice: to size its scratch, then to work. `call` takes (void *scratch, size_t &size).
// The first `kept_bytes` of the band's scratch are the caller's, and there are at least `least_bytes`.
template <class Call>
Status call_cub(const Band *band, int64_t kept_bytes, int64_t least_bytes, Error *error, Call call) {
    size_t size = 0;
    CUDA_TRY(call(nullptr, size));
    TRY(buffer_reserve(band->scratch, max64(kept_bytes + int64_t(size), least_bytes), error));
    CUDA_TRY(call(band->scratch->data + kept_bytes, size));
    return STATUS_OK;
}

// Calls `body` with (int64_t first, int count) for each chunk of an array, in order. An empty array is one
// chunk.
template <class Body>
Status for_each_chunk(int64_t count, Body body) {
    for (int64_t first = 0; first == 0 || first < count; first += CUB_CHUNK)
        TRY(body(first, int(min64(count - first, CUB_CHUNK))));
    return STATUS_OK;
}

// Calls `body` with a value of any integer sample type.
template <class Body>
Status with_integer(SampleType type, Body body) {
    if (type == SAMPLE_I64) return body(int64_t());
    if (type == SAMPLE_I32) return body(int32_t());
    if (type == SAMPLE_U16) return body(uint16_t());
    return body(uint8_t());
}

template <class Body>
Status with_number(SampleType type, Body body) {
    return type == SAMPLE_F32 ? body(float()) : with_integer(type, body);
}

// Overflow wraps, as it does on the card, and is looked for afterwards.
struct WrappingAdd {
    __host__ __device__ int64_t operator()(int64_t a, int64_t b) const {
        return int64_t(uint64_t(a) + uint64_t(b));
    }
};
