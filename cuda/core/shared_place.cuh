// Addresses in the block's shared memory as plain numbers, for kernels that are short of registers. There the
// compiler works out a pointer afresh in each turn of a loop, and waits for a special register to do so.
#pragma once

#include "cuda/core/launch.cuh"

// Keeps a value in its register, by hiding where it came from. The whole warp must call it.
__device__ inline uint32_t pinned(uint32_t value) {
    return __shfl_xor_sync(ALL_LANES, value, 0);
}

// The pinned place that lies `offset` bytes into Grid::shared_bytes.
__device__ inline uint32_t shared_place(uint32_t offset) {
#ifdef __CUDA_ARCH__
    offset += uint32_t(__cvta_generic_to_shared(dynamic_shared<uint8_t>()));
#endif
    return pinned(offset);
}

template <class T>
__device__ T *shared_at(uint32_t place) {
#ifdef __CUDA_ARCH__
    return static_cast<T *>(__cvta_shared_to_generic(place));
#else
    return reinterpret_cast<T *>(dynamic_shared<uint8_t>() + place);
#endif
}
