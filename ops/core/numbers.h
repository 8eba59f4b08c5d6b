/* Small arithmetic for host code and kernels alike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks arithmetic that the CPU code and a kernel both compile, so that they cannot drift apart. */
#ifdef __CUDACC__
#define SHARED_FN static inline __host__ __device__
#else
#define SHARED_FN static inline __attribute__((always_inline))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

SHARED_FN int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

SHARED_FN int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

SHARED_FN int64_t clamp64(int64_t value, int64_t low, int64_t high) {
    return min64(max64(value, low), high);
}

SHARED_FN int64_t ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

SHARED_FN int64_t round_up(int64_t value, int64_t multiple) {
    return ceil_div(value, multiple) * multiple;
}

SHARED_FN int64_t gcd64(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* For qsort(). */
static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
