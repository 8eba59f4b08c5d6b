// Dot products of signed weights and unsigned bytes. Each is one instruction, which CUDA's headers offer only
// for operands that are both signed or both unsigned.
#pragma once

#include "cuda/core/launch.cuh"

// Adds two 16-bit weights times the lower (HALF 0) or upper (HALF 1) two bytes.
template <int HALF>
__device__ int32_t dot2(uint32_t weights, uint32_t bytes, int32_t sum) {
#ifdef __CUDA_ARCH__
    if constexpr (HALF == 0)
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
#else
    for (int i = 0; i < 2; i++)
        sum += int16_t(weights >> 16 * i) * uint8_t(bytes >> (16 * HALF + 8 * i));
#endif
    return sum;
}
