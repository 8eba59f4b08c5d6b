// Exact products of byte matrices on the tensor cores. A warp works together, and each lane holds a part of
// each matrix. In what follows, g is the lane's number over 4, and t is the remainder.
#pragma once

#include "cuda/core/pack.cuh"

#ifdef __CUDA_ARCH__
// The 8x16 by 16x8 product, which is all that Turing has. Earlier cards make it from shuffles.
__device__ inline void add_quarter_product(int32_t *sums, uint32_t weights, uint32_t samples) {
#if __CUDA_ARCH__ >= 750
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(sums[0]), "+r"(sums[1])
        : "r"(weights), "r"(samples));
#else
    for (int i = 0; i < 8; i++) {
        uint32_t row = __shfl_sync(ALL_LANES, weights, i % 4, 4);
        uint32_t column = __shfl_sync(ALL_LANES, samples, threadIdx.x % 4 * 8 + i);
        asm("dp4a.s32.u32 %0, %1, %2, %0;" : "+r"(sums[i / 4]) : "r"(row), "r"(column));
    }
#endif
}
#endif

// Adds the product of 16x32 signed weights and 32x8 unsigned samples to 16x8 sums.
//   weights  word w holds 4 columns from 16 (w / 2) + 4t on, of row 8 (w % 2) + g
//   samples  word w holds 4 rows from 16w + 4t on, of column g
//   sums     number i is column 2t + i % 2 of row 8 (i / 2) + g
__device__ inline void add_product(int32_t (&sums)[4], const Words<4> &weights, const Words<2> &samples) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(weights.at[0]), "r"(weights.at[1]), "r"(weights.at[2]), "r"(weights.at[3]), "r"(samples.at[0]),
          "r"(samples.at[1]));
#elif defined(__CUDA_ARCH__)
#pragma unroll
    for (int w = 0; w < 4; w++)
        add_quarter_product(sums + w % 2 * 2, weights.at[w], samples.at[w / 2]);
#elif !defined(__CUDACC__)
    shim_add_product(sums, weights.at, samples.at);
#endif
}
