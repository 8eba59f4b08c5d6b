// How device threads work together: barriers, votes, shuffles and atomics, written from CUDA's documentation.
// Masks are ignored: every lane of a warp must reach a vote or a shuffle, or the shim stops the program.
#pragma once

#include <string.h>

#include <type_traits>

#include "tests/shim/intrinsics.h"

void __syncthreads();
int __syncthreads_count(int vote);
void __syncwarp(unsigned mask = ~0U);

inline int __syncthreads_or(int vote) {
    return __syncthreads_count(vote) != 0;
}

inline int __syncthreads_and(int vote) {
    return __syncthreads_count(!vote) == 0;
}

inline void __threadfence() {}
inline void __threadfence_block() {}

// Every lane of the warp offers a value, and then sees those of all 32.
const uint64_t *shim_exchange(uint64_t offered);

template <class T>
T __shfl_sync(unsigned, T value, unsigned lane, unsigned width = 32) {
    static_assert(sizeof value <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    memcpy(&value, &shim_exchange(bits)[threadIdx.x % 32 / width * width + lane % width], sizeof value);
    return value;
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, unsigned width = 32) {
    unsigned lane = threadIdx.x % width;
    return __shfl_sync(mask, value, lane + distance < width ? lane + distance : lane, width);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, unsigned width = 32) {
    unsigned lane = threadIdx.x % width;
    return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, width);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flipped, unsigned width = 32) {
    unsigned lane = threadIdx.x % 32, other = lane ^ flipped;
    return __shfl_sync(mask, value, other / width > lane / width ? lane : other);
}

inline uint32_t __ballot_sync(unsigned, bool vote) {
    const uint64_t *votes = shim_exchange(vote);
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < min(32U, blockDim.x - threadIdx.x / 32 * 32); lane++)
        bits |= uint32_t(votes[lane]) << lane;
    return bits;
}

inline int __any_sync(unsigned mask, bool vote) {
    return __ballot_sync(mask, vote) != 0;
}

inline int __all_sync(unsigned mask, bool vote) {
    return __ballot_sync(mask, !vote) == 0;
}

// The tensor cores' mma.m16n8k32 of signed by unsigned bytes, on each lane's fragments.
void shim_add_product(int32_t sums[4], const uint32_t a[4], const uint32_t b[2]);

// One thread runs at a time, so plain arithmetic is atomic. The target alone decides the type.
#define SHIM_ATOMIC(name, result)                                                                              \
    template <class T>                                                                                         \
    T name(T *target, std::common_type_t<T> value) {                                                           \
        T old = *target;                                                                                       \
        *target = (result);                                                                                    \
        return old;                                                                                            \
    }

SHIM_ATOMIC(atomicAdd, old + value)
SHIM_ATOMIC(atomicSub, old - value)
SHIM_ATOMIC(atomicAnd, (old & value))
SHIM_ATOMIC(atomicOr, old | value)
SHIM_ATOMIC(atomicXor, old ^ value)
SHIM_ATOMIC(atomicMin, min(old, value))
SHIM_ATOMIC(atomicMax, max(old, value))
SHIM_ATOMIC(atomicExch, value)

template <class T>
T atomicCAS(T *target, std::common_type_t<T> expected, std::common_type_t<T> value) {
    return atomicExch(target, *target == expected ? value : *target);
}
