// The weights of one axis of resize as banded matrices, in the form that the tensor cores take.
//
// Outputs go in strips of 16, and the inputs of a strip in steps of 32. A weight has 24 bits, so each step has
// three matrices: one for each signed digit of base 256.
#pragma once

#include "cuda/core/byte_matrix.cuh"

extern "C" {
#include "ops/geometry/resize/weights.h"
}

constexpr int STRIP = 16, STEP = 32, DIGITS = 3;
// Input rows are filtered across this many at a time.
constexpr int SLAB = 16;

struct Span {
    int32_t first, end;
};

struct Strips {
    const Taps *taps;
    int32_t outputs;
    int32_t origin; // the input that counts as 0
    bool is_down;   // the inputs of a strip then start with a whole slab
    int32_t steps;  // the most that a strip has
    uint4 *matrices;

    __host__ __device__ int32_t count() const {
        return (outputs + STRIP - 1) / STRIP;
    }

    // The inputs of some strips, of which the first must exist.
    __host__ __device__ Span inputs(int strip, int strips = 1) const {
        const Taps &last = taps[min64((strip + strips) * STRIP, outputs) - 1];
        return {(taps[strip * STRIP].first - origin) & (is_down ? -SLAB : -1),
                last.first + last.count - origin};
    }

    // This lane's part of the first matrix of a strip. The others follow, WARP packs apart.
    __device__ uint4 *lane_matrices(int strip) const {
        return matrices + strip * steps * (DIGITS * WARP) + threadIdx.x % WARP;
    }

    // Has a block bring the matrices of a strip into the level 1 cache.
    __device__ void prefetch(int strip) const {
#ifdef __CUDA_ARCH__
        constexpr int PACKS_A_LINE = 8;
        if (int pack = threadIdx.x * PACKS_A_LINE; pack < steps * DIGITS * WARP)
            asm volatile("prefetch.global.L1 [%0];" ::"l"(matrices + strip * steps * (DIGITS * WARP) + pack));
#endif
    }

    int64_t matrix_packs() const {
        return int64_t(count()) * steps * DIGITS * WARP;
    }

    // The most inputs that any tile of `strips` strips has.
    int32_t longest_span(int strips) const {
        int32_t longest = 0;
        for (int strip = 0; strip < count(); strip += strips)
            longest = max(longest, inputs(strip, strips).end - inputs(strip, strips).first);
        return longest;
    }
};

// A warp makes the matrices of one step. Rows and columns are in the order that spares the filter any shuffle:
// across, a lane loads 8 neighbouring pixels, and ends up with 4 neighbouring outputs; down, its samples are
// the very sums that it held after the pass across.
__device__ inline void make_matrices(const Strips &axis, const void *table, int index) {
    int strip = index / axis.steps, step = index % axis.steps, g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    if (strip >= axis.count()) return;
    int first = axis.origin + axis.inputs(strip).first + step * STEP;
    Words<16> digits;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        int lower = i / 4 % 2, half = i / 8, byte = i % 4;
        int output = axis.is_down ? 8 * lower + g : g / 2 * 4 + 2 * lower + g % 2;
        int input = axis.is_down ? SLAB * half + byte / 2 * 8 + 2 * t + byte % 2 : 8 * t + 4 * half + byte;
        Taps taps = axis.taps[min(strip * STRIP + output, axis.outputs - 1)];
        int tap = first + input - taps.first;
        int32_t weight = tap >= 0 && tap < taps.count ? weights_of(table, taps)[tap] : 0;
        digits.at[i] = (weight + 0x808080) ^ 0x808080;
    }
#pragma unroll
    for (int digit = 0; digit < DIGITS; digit++)
        axis.lane_matrices(strip)[(step * DIGITS + digit) * WARP] =
            permute_bytes<4>(digits, [&](int i) { return 4 * i + digit; }).pack();
}

// The sums of a strip, for each channel of two groups of 8 rows or columns.
template <int CHANNELS>
struct StripSums {
    int32_t at[2][CHANNELS][DIGITS][4] = {};

    // For each step in turn, `samples(0)` and then `samples(1)` give two words for each channel. The first step
    // stands outside the loop so that the sums need not be cleared.
    template <class Samples>
    __device__ StripSums(const uint4 *matrices, Span inputs, Samples samples) {
#pragma unroll
        for (int i = 0; i < 2 * CHANNELS * 4; i++)
            at[i % 2][i / 8][0][i / 2 % 4] = 1 << (WEIGHT_BITS - 1);
        add_step(matrices, samples);
#pragma unroll 1
        for (int input = inputs.first + STEP; input < inputs.end; input += STEP)
            add_step(matrices += DIGITS * WARP, samples);
    }

    template <class Samples>
    __device__ void add_step(const uint4 *matrices, Samples samples) {
        Words<4> weights[DIGITS];
#pragma unroll
        for (int digit = 0; digit < DIGITS; digit++)
            weights[digit] = load_packs<1>(matrices + digit * WARP);
#pragma unroll
        for (int group = 0; group < 2; group++) {
            Words<2 *CHANNELS> words = samples(group);
#pragma unroll
            for (int i = 0; i < CHANNELS * DIGITS; i++) {
                int c = i / DIGITS;
                add_product(at[group][c][i % DIGITS], weights[i % DIGITS],
                            {{words.at[2 * c], words.at[2 * c + 1]}});
            }
        }
    }

    // The rounded result, not yet clipped, for output g of the strip or, if `lower`, output 8 + g. This lane
    // has four `place`s along the other axis, two in each group.
    __device__ int32_t level(int lower, int place, int c) const {
        uint32_t sum = 0;
#pragma unroll
        for (int digit = 0; digit < DIGITS; digit++)
            sum += uint32_t(at[place / 2][c][digit][2 * lower + place % 2]) << 8 * digit;
        return int32_t(sum) >> WEIGHT_BITS;
    }
};
