// How the thread blocks of one launch pass results on, which spares a launch for each step.
//
// A thread block may wait only for those with lower indices. The card starts them in order, as CUB's scans also
// assume, so what it waits for is already running.
#pragma once

#include <string.h>

#include "cuda/core/launch.cuh"

constexpr int RELAY_THREADS = 256;

// Gives `value` with each of its 32-bit words replaced by `replace(word, index)`.
template <class T, class Replace>
__device__ T map_words(T value, Replace replace) {
    uint32_t words[sizeof(T) / 4];
    static_assert(sizeof words == sizeof(T));
    memcpy(words, &value, sizeof words);
#pragma unroll
    for (int i = 0; i < int(sizeof(T) / 4); i++)
        words[i] = replace(words[i], i);
    memcpy(&value, words, sizeof words);
    return value;
}

// A value that one thread publishes for other thread blocks. It is ready once it bears the launch's stamp, a
// 64-bit number that no other launch has, so the memory needs no clearing.
template <class T>
struct Post {
    uint64_t stamp;
    T value;

    __device__ void publish(T result, uint64_t launch_stamp) {
        value = result;
        __threadfence();
        *static_cast<volatile uint64_t *>(&stamp) = launch_stamp;
    }

    __device__ T await(uint64_t launch_stamp) const {
        while (*static_cast<const volatile uint64_t *>(&stamp) != launch_stamp) {
#ifdef __CUDACC__
            __nanosleep(200);
#endif
        }
        __threadfence();
        auto *words = reinterpret_cast<const volatile uint32_t *>(&value);
        return map_words(T{}, [&](uint32_t, int i) { return words[i]; });
    }
};

template <class T>
struct Prefix {
    T before, total;
};

// Joins the threads' values in order. T{} must be neutral, and `a.then(b)` associative. Every thread calls it.
template <class T>
__device__ Prefix<T> join_threads(T value) {
    __shared__ T warp_totals[RELAY_THREADS / WARP];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    auto from_below = [&](int distance) {
        T below =
            map_words(value, [&](uint32_t word, int) { return __shfl_up_sync(ALL_LANES, word, distance); });
        return lane >= distance ? below : T{};
    };
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        value = from_below(distance).then(value);
    if (lane == WARP - 1) warp_totals[warp] = value;
    Prefix<T> prefix = {from_below(1), T{}};
    __syncthreads();
    for (int w = 0; w < RELAY_THREADS / WARP; w++) {
        if (w == warp) prefix.before = prefix.total.then(prefix.before);
        prefix.total = prefix.total.then(warp_totals[w]);
    }
    __syncthreads();
    return prefix;
}

// Waits for the first `count` posts and joins them in order. Every thread calls it.
template <class T>
__device__ T join_posts(const Post<T> *posts, uint32_t count, uint64_t stamp) {
    if (count == 0) return T{};
    uint32_t share = (count + RELAY_THREADS - 1) / RELAY_THREADS, first = threadIdx.x * share;
    T joined = {};
    for (uint32_t i = first; i < min(first + share, count); i++)
        joined = joined.then(posts[i].await(stamp));
    return join_threads(joined).total;
}
