// Copies to shared memory that pass through no register, so that a block can compute while they are under way.
#pragma once

#include "cuda/core/launch.cuh"

// Cards before Ampere make the copy at once.
__device__ inline void start_copy(uint4 *shared, const uint4 *from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(uint32_t(__cvta_generic_to_shared(shared))),
                 "l"(from)
                 : "memory");
#else
    *shared = __ldg(from);
#endif
}

// Waits for the copies of this thread.
__device__ inline void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// A barrier for the block, after which the copies of all its threads have arrived.
__device__ inline void finish_copies() {
    await_copies();
    __syncthreads();
}
