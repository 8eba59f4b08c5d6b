// Sums across a warp and across a block.
#pragma once

#include "cuda/core/launch.cuh"

// Lane 0 gets the result.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(ALL_LANES, value, distance);
    return value;
}

// Thread 0 gets the result. Every thread of the block must call it.
template <class T>
__device__ T block_sum(T value) {
    __shared__ T warp_sums[WARP];
    value = warp_sum(value);
    if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = value;
    __syncthreads();
    if (threadIdx.x < WARP) value = warp_sum(threadIdx.x < blockDim.x / WARP ? warp_sums[threadIdx.x] : T(0));
    __syncthreads();
    return value;
}
