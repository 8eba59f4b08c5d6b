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

// Returns the sum of the values of the threads before this one. Every thread of the block must call it.
template <class T>
__device__ T block_sum_before(T value) {
    __shared__ T warp_sums[WARP];
    T up_to = value;
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        T earlier = __shfl_up_sync(ALL_LANES, up_to, distance);
        if (threadIdx.x % WARP >= unsigned(distance)) up_to += earlier;
    }
    if (threadIdx.x % WARP == WARP - 1) warp_sums[threadIdx.x / WARP] = up_to;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
        up_to += warp_sums[warp];
    __syncthreads();
    return up_to - value;
}
