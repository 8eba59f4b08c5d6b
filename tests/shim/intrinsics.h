// What device code sees: qualifiers, built-in variables and intrinsics, written from CUDA's documentation.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static // one block runs at a time

template <class T>
T min(T a, T b) {
    return b < a ? b : a;
}

template <class T>
T max(T a, T b) {
    return a < b ? b : a;
}

struct dim3 {
    unsigned x, y = 1, z = 1;
    dim3(unsigned count = 1) : x(count) {}
};

#define SHIM_VECTORS(name, T)                                                                                  \
    struct alignas(2 * sizeof(T)) name##2 {                                                                    \
        T x, y;                                                                                                \
    };                                                                                                         \
    struct alignas(4 * sizeof(T)) name##4 {                                                                    \
        T x, y, z, w;                                                                                          \
    };                                                                                                         \
    inline name##2 make_##name##2(T x, T y) {                                                                  \
        return {x, y};                                                                                         \
    }                                                                                                          \
    inline name##4 make_##name##4(T x, T y, T z, T w) {                                                        \
        return {x, y, z, w};                                                                                   \
    }

SHIM_VECTORS(uchar, uint8_t)
SHIM_VECTORS(short, int16_t)
SHIM_VECTORS(ushort, uint16_t)
SHIM_VECTORS(int, int32_t)
SHIM_VECTORS(uint, uint32_t)
SHIM_VECTORS(float, float)

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
extern void *shim_dynamic_shared;

template <class T>
T *dynamic_shared() {
    return static_cast<T *>(shim_dynamic_shared);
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

inline float __uint_as_float(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

inline int __float2int_rn(float value) {
    return int(min<double>(max<double>(rint(value), INT32_MIN), INT32_MAX));
}

inline uint32_t __funnelshift_rc(uint32_t low, uint32_t high, uint32_t shift) {
    return uint32_t((uint64_t(high) << 32 | low) >> min(shift, 32U));
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_rc(low, high, shift % 32);
}

inline uint32_t __funnelshift_lc(uint32_t low, uint32_t high, uint32_t shift) {
    return uint32_t((uint64_t(high) << 32 | low) << min(shift, 32U) >> 32);
}

inline uint32_t __funnelshift_l(uint32_t low, uint32_t high, uint32_t shift) {
    return __funnelshift_lc(low, high, shift % 32);
}

inline uint32_t __vcmpeq4(uint32_t a, uint32_t b) {
    uint32_t equal = 0;
    for (uint32_t byte = 0xff; byte; byte <<= 8)
        if (((a ^ b) & byte) == 0) equal |= byte;
    return equal;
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

// On a card it may be off by 2 in the last place.
inline float __fdividef(float a, float b) {
    return a * (1 / b);
}

inline int __popc(uint32_t bits) {
    return __builtin_popcount(bits);
}

inline int __popcll(uint64_t bits) {
    return __builtin_popcountll(bits);
}

inline int __clz(uint32_t bits) {
    return bits ? __builtin_clz(bits) : 32;
}

inline int __clzll(uint64_t bits) {
    return bits ? __builtin_clzll(bits) : 64;
}

inline int __ffs(uint32_t bits) {
    return __builtin_ffs(int(bits));
}

inline int __ffsll(uint64_t bits) {
    return __builtin_ffsll(int64_t(bits));
}

inline uint32_t __brev(uint32_t bits) {
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++)
        reversed |= (bits >> i & 1) << (31 - i);
    return reversed;
}
