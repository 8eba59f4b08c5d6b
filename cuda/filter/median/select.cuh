// A selection network in registers, for the medians of windows that lie one below the other.
//
// Each row of a window is sorted. The rows that a group of windows has in common are merged once, and cut down
// to the values that can still be a median. Then the group is halved, and each half merges in its own rows. The
// compiler shares the exchanges that are asked for twice, and drops those that lead to no median.
#pragma once

#include "cuda/core/pack.cuh"

// An int holds two 16-bit lanes. Hopper orders both at once. Older cards order whole ints, which is right for
// the upper lanes, and need a second pass for the lower ones.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
constexpr int LANE_PASSES = 1;

__device__ inline Words<2> exchange(uint32_t a, uint32_t b) {
    return {{__vminu2(a, b), __vmaxu2(a, b)}};
}
#else
constexpr int LANE_PASSES = 2;

__device__ inline Words<2> exchange(uint32_t a, uint32_t b) {
    return {{min(a, b), max(a, b)}};
}
#endif

template <int COUNT, int FIRST, int STEP, int ALL>
__device__ Words<COUNT> slice(const Words<ALL> &all) {
    Words<COUNT> part;
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        part.at[i] = all.at[FIRST + i * STEP];
    return part;
}

template <int A, int B>
__device__ Words<A + B> merge(const Words<A> &a, const Words<B> &b);

template <int A, int B>
__device__ Words<A / 2 + B / 2> merge_odd_places(const Words<A> &a, const Words<B> &b) {
    if constexpr (A == 1)
        return slice<B / 2, 1, 2>(b);
    else if constexpr (B == 1)
        return slice<A / 2, 1, 2>(a);
    else
        return merge(slice<A / 2, 1, 2>(a), slice<B / 2, 1, 2>(b));
}

// Batcher's odd-even merge of two sorted runs.
template <int A, int B>
__device__ Words<A + B> merge(const Words<A> &a, const Words<B> &b) {
    if constexpr (A == 1 && B == 1) {
        return exchange(a.at[0], b.at[0]);
    } else {
        constexpr int ODDS = A / 2 + B / 2, EVENS = A + B - ODDS;
        auto evens = merge(slice<(A + 1) / 2, 0, 2>(a), slice<(B + 1) / 2, 0, 2>(b));
        auto odds = merge_odd_places(a, b);
        Words<A + B> merged;
        merged.at[0] = evens.at[0];
        merged.at[A + B - 1] = EVENS == ODDS ? odds.at[ODDS - 1] : evens.at[EVENS - 1];
#pragma unroll
        for (int i = 0; i < (A + B - 1) / 2; i++) {
            Words<2> pair = exchange(odds.at[i], evens.at[i + 1]);
            merged.at[2 * i + 1] = pair.at[0];
            merged.at[2 * i + 2] = pair.at[1];
        }
        return merged;
    }
}

template <int COUNT>
__device__ Words<COUNT> sorted(const Words<COUNT> &values) {
    if constexpr (COUNT == 1)
        return values;
    else
        return merge(sorted(slice<COUNT / 2, 0, 1>(values)),
                     sorted(slice<COUNT - COUNT / 2, COUNT / 2, 1>(values)));
}

// Even parts are made of the same pairs of rows as other groups need.
template <int COUNT, int SIDE>
__device__ Words<COUNT * SIDE> merge_rows(const Words<SIDE> *rows) {
    constexpr int PART = COUNT == 2 ? 1 : (COUNT + 2) / 4 * 2;
    if constexpr (COUNT == 1)
        return rows[0];
    else
        return merge(merge_rows<PART>(rows), merge_rows<COUNT - PART>(rows + PART));
}

// `common` is the middle of what the COUNT windows that start at `rows` all hold.
template <int COUNT, int SIDE, int KEPT>
__device__ void narrow_down(const Words<SIDE> *rows, const Words<KEPT> &common, uint32_t *medians) {
    // Each sample that is yet to come can move the median by half a place.
    constexpr int CANDIDATES = (COUNT - 1) * SIDE + 1, HALF = COUNT / 2;
    if constexpr (KEPT > CANDIDATES) {
        narrow_down<COUNT>(rows, slice<CANDIDATES, (KEPT - CANDIDATES) / 2, 1>(common), medians);
    } else if constexpr (COUNT == 1) {
        *medians = common.at[0];
    } else {
        narrow_down<HALF>(rows, merge(common, merge_rows<HALF>(rows + HALF - 1)), medians);
        narrow_down<HALF>(rows + HALF, merge(common, merge_rows<HALF>(rows + SIDE)), medians + HALF);
    }
}

// The medians of COUNT windows, a power of two, from COUNT + SIDE - 1 sorted rows.
template <int COUNT, int SIDE>
__device__ void select_medians(const Words<SIDE> *rows, uint32_t *medians) {
    if constexpr (COUNT > SIDE) {
        select_medians<COUNT / 2>(rows, medians);
        select_medians<COUNT / 2>(rows + COUNT / 2, medians + COUNT / 2);
    } else {
        narrow_down<COUNT>(rows, merge_rows<SIDE - COUNT + 1>(rows + COUNT - 1), medians);
    }
}
