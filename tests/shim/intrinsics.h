// What device code sees: qualifiers, built-in variables and intrinsics, written from CUDA's documentation.
#pragma once

#include <stdint.h>
#include <string.h>

#include <algorithm>

#define __global__
#define __device__
#define __host__
#define __launch_bounds__(...)
#define __shared__ static // one block runs at a time

using std::max;
using std::min;

struct dim3 {
    unsigned x, y = 1, z = 1;
    dim3(unsigned count = 1) : x(count) {}
};

struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

inline uint4 make_uint4(uint32_t x, uint32_t y, uint32_t z, uint32_t w) {
    return {x, y, z, w};
}

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
extern void *shim_dynamic_shared;

template <class T>
T *dynamic_shared() {
    return static_cast<T *>(shim_dynamic_shared);
}

void __syncthreads();
void __syncwarp();

// Every lane of the warp offers a value, and then sees those of all 32.
const uint64_t *shim_exchange(uint64_t offered);

template <class T>
T __shfl_sync(unsigned, T value, unsigned lane) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    memcpy(&value, &shim_exchange(bits)[lane % 32], sizeof value);
    return value;
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
    unsigned lane = threadIdx.x % 32;
    return __shfl_sync(mask, value, lane + distance < 32 ? lane + distance : lane);
}

template <class T>
T atomicAdd(T *target, T amount) {
    T old = *target;
    *target += amount;
    return old;
}

template <class T>
T atomicMax(T *target, T value) {
    T old = *target;
    *target = max(old, value);
    return old;
}

template <class T>
T __ldg(const T *from) {
    return *from;
}

inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t selector) {
    uint64_t bytes = uint64_t(high) << 32 | low;
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result |= uint32_t(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

inline uint32_t __funnelshift_rc(uint32_t low, uint32_t high, uint32_t shift) {
    return uint32_t((uint64_t(high) << 32 | low) >> min(shift, 32U));
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_rc(low, high, shift % 32);
}

inline uint32_t __vminu2(uint32_t a, uint32_t b) {
    return min(a >> 16, b >> 16) << 16 | min(a & 0xffff, b & 0xffff);
}

inline uint32_t __umulhi(uint32_t a, uint32_t b) {
    return uint32_t(uint64_t(a) * b >> 32);
}

inline uint64_t __umul64hi(uint64_t a, uint64_t b) {
    return uint64_t(__uint128_t(a) * b >> 64);
}

inline uint32_t __dp4a(uint32_t a, uint32_t b, uint32_t sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 0xff) * (b >> shift & 0xff);
    return sum;
}

inline uint32_t __dp2a_lo(uint32_t halves, uint32_t bytes, uint32_t sum) {
    return sum + (halves & 0xffff) * (bytes & 0xff) + (halves >> 16) * (bytes >> 8 & 0xff);
}

inline uint32_t __ballot_sync(unsigned, bool vote) {
    const uint64_t *votes = shim_exchange(vote);
    uint32_t bits = 0;
    for (int lane = 0; lane < 32; lane++)
        bits |= uint32_t(votes[lane]) << lane;
    return bits;
}

inline int __popc(uint32_t bits) {
    return __builtin_popcount(bits);
}
