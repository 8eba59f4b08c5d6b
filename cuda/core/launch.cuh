// Checked CUDA calls and launches, and the step from an image's shape to a kernel's template arguments.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#include <type_traits>

extern "C" {
#include "ops/engine/op.h"
}

// Tells whether a call failed because the card is full, because CUDA has failed for good, or for another cause.
Fault cuda_fault(cudaError_t code);
// Describes a failed call in `error`, with its fault, and returns STATUS_FAILED.
Status cuda_failure(cudaError_t code, const char *call, Error *error);

inline Status cuda_status(cudaError_t code, const char *call, Error *error) {
    return code == cudaSuccess ? STATUS_OK : cuda_failure(code, call, error);
}

#define CUDA_TRY(call) TRY(cuda_status(call, #call, error))

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// Grids are one-dimensional, because grid y stops at 65,535 and images do not.
struct Grid {
    int64_t blocks;
    int threads;
    int64_t shared_bytes = 0;
};

inline cudaStream_t stream_of(const Band *band) {
    return static_cast<cudaStream_t>(band->stream);
}

inline int card_attribute(cudaDeviceAttr attribute) {
    int value = 1;
    cudaDeviceGetAttribute(&value, attribute, 0);
    return value;
}

inline int64_t shared_memory_limit() {
    return card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

// For kernels whose blocks loop over the work: as many blocks as the work has, up to `per_multiprocessor`.
inline int64_t resident_blocks(int64_t wanted, int per_multiprocessor) {
    return min64(wanted, int64_t(per_multiprocessor) * card_attribute(cudaDevAttrMultiProcessorCount));
}

template <class... Parameters, class... Arguments>
Status launch(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream, Error *error,
              Arguments... arguments) {
    if (grid.blocks == 0) return STATUS_OK;
    if (grid.blocks > INT32_MAX) return FAIL(error, "a band is too large for one CUDA grid");
    // Always to the limit, because other threads launch the same kernel with other sizes.
    if (grid.shared_bytes > 48 << 10)
        CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      int(shared_memory_limit())));
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(unsigned(grid.blocks));
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    CUDA_TRY(cudaLaunchKernelEx(&config, kernel, Parameters(arguments)...));
    return STATUS_OK;
}

__device__ inline int64_t thread_index() {
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline int64_t grid_threads() {
    return int64_t(gridDim.x) * blockDim.x;
}

#ifdef __CUDACC__
// The block's Grid::shared_bytes. The tests' host shim has its own version.
template <class T>
__device__ T *dynamic_shared() {
    extern __shared__ uint4 dynamic_shared_packs[];
    return reinterpret_cast<T *>(dynamic_shared_packs);
}
#endif

// Calls `body` with the one of the listed constants that equals `value`, or with the last.
template <int FIRST, int... REST, class Body>
Status with_constant(int64_t value, Body body) {
    if constexpr (sizeof...(REST) > 0)
        if (value != FIRST) return with_constant<REST...>(value, body);
    return body(std::integral_constant<int, FIRST>());
}

template <class Body>
Status with_pixel_bytes(const Shape &shape, Body body) {
    return with_constant<1, 2, 3, 4, 6, 8, 12, 16>(pixel_bytes(&shape), body);
}

// Calls `body` with a value of the picture's sample type.
template <class Body>
Status with_sample(const Shape &shape, Body body) {
    if (shape.type == SAMPLE_U16) return body(uint16_t());
    return body(uint8_t());
}

// Calls `body` with a sample and the channel count, which must be one of those listed.
template <int... CHANNELS, class Body>
Status with_layout(const Shape &shape, Body body) {
    return with_sample(shape, [&](auto sample) {
        return with_constant<CHANNELS...>(shape.channels,
                                          [&](auto channels) { return body(sample, channels); });
    });
}
