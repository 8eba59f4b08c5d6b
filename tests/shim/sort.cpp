// The order of CUB's radix sorts, written from their documentation.
#include <algorithm>

#include "tests/shim/cuda_runtime.h"

// Floats go by sign and magnitude, NaNs included, except that the two zeros are equal.
template <class T>
static int64_t order_of(T key, int first_bit, int end_bit) {
    if constexpr (std::is_same_v<T, float>) {
        int32_t bits = 0;
        memcpy(&bits, &key, sizeof bits);
        return bits < 0 ? -(bits & INT32_MAX) : bits;
    } else {
        return end_bit == 8 * sizeof key ? key : (key & ((int64_t(1) << end_bit) - 1)) >> first_bit;
    }
}

template <class T>
void cub::sort_keys(T *keys, int64_t count, int first_bit, int end_bit) {
    std::stable_sort(keys, keys + count, [&](T a, T b) {
        return order_of(a, first_bit, end_bit) < order_of(b, first_bit, end_bit);
    });
}

template void cub::sort_keys(uint8_t *, int64_t, int, int);
template void cub::sort_keys(uint16_t *, int64_t, int, int);
template void cub::sort_keys(uint32_t *, int64_t, int, int);
template void cub::sort_keys(int32_t *, int64_t, int, int);
template void cub::sort_keys(int64_t *, int64_t, int, int);
template void cub::sort_keys(float *, int64_t, int, int);
