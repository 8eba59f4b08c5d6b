// The weights of one axis of resize as banded matrices, in the form that the tensor cores take.
//
// Outputs go in strips of 16, and the inputs of a strip in steps of 32. A weight has 24 bits, so each step has
// three matrices: one for each signed digit of base 256.
#pragma once

#include "cuda/core/byte_matrix.cuh"

extern "C" {
#include "ops/geometry/resize/weights.h"
}

constexpr int STRIP = 16, STEP = 32, DIGITS = 3, STEP_PACKS = DIGITS * WARP;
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
    int32_t run;    // a lane holds this many neighbouring inputs, and the next lane those that follow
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

    // The Taps of the output in row g of a strip's matrices or, if `lower`, in row 8 + g.
    __device__ const Taps &lane_taps(int strip, int lower) const {
        int g = threadIdx.x % WARP / 4, output = is_down ? 8 * lower + g : g / 2 * 4 + 2 * lower + g % 2;
        return taps[min(strip * STRIP + output, outputs - 1)];
    }

    // This lane's part of the first matrix of a strip. The others follow, WARP packs apart.
    __device__ uint4 *lane_matrices(int strip) const {
        return matrices + (uint32_t(strip * steps) * STEP_PACKS + threadIdx.x % WARP);
    }

    int64_t matrix_packs() const {
        return int64_t(count()) * steps * STEP_PACKS;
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
// across, a lane loads whole words of pixels, and ends up with 4 neighbouring outputs; down, its samples are
// the very sums that it held after the pass across.
__device__ inline void make_matrices(const Strips &axis, const void *table, int index) {
    int strip = index / axis.steps, step = index % axis.steps, t = threadIdx.x % 4;
    if (strip >= axis.count()) return;
    int first = axis.origin + axis.inputs(strip).first + step * STEP;
    Words<16> digits;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        int nth = i / 8 * 4 + i % 4, input = (nth & -axis.run) * 4 + t * axis.run + (nth & (axis.run - 1));
        Taps taps = axis.lane_taps(strip, i / 4 % 2);
        int tap = first + input - taps.first;
        int32_t weight = tap >= 0 && tap < taps.count ? weights_of(table, taps)[tap] : 0;
        digits.at[i] = (weight + 0x808080) ^ 0x808080;
    }
#pragma unroll
    for (int digit = 0; digit < DIGITS; digit++)
        axis.lane_matrices(strip)[step * STEP_PACKS + digit * WARP] =
            permute_bytes<4>(digits, [&](int i) { return 4 * i + digit; }).pack();
}

struct StepWeights {
    Words<4> digits[DIGITS];

    __device__ void load(const uint4 *matrices) {
#pragma unroll
        for (int digit = 0; digit < DIGITS; digit++)
            digits[digit] = load_packs<1>(matrices + digit * WARP);
    }
};

// In place of a number of steps that is fixed when the kernel is compiled.
constexpr int ANY_STEPS = 0;

// A lane's part of the weights of a strip. With a fixed number of STEPS they wait in registers, because the
// level 1 cache is too small for those of all warps.
template <int STEPS>
struct StripWeights {
    StepWeights held[STEPS];

    __device__ StripWeights(const Strips &axis, int strip) {
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            held[step].load(axis.lane_matrices(strip) + step * STEP_PACKS);
    }
};

template <>
struct StripWeights<ANY_STEPS> {
    const uint4 *matrices;
    int32_t totals[2]; // of the upper and the lower output

    __device__ StripWeights(const Strips &axis, int strip)
        : matrices(axis.lane_matrices(strip)), totals{axis.lane_taps(strip, 0).total,
                                                      axis.lane_taps(strip, 1).total} {}

    // Calls `body` with the weights of each step in turn.
    template <class Body>
    __device__ void for_each_step(int steps, Body body) const {
        // The first step stands outside the loop so that sums need not be cleared.
        const uint4 *next = matrices;
        StepWeights weights;
        weights.load(next), body(weights);
#pragma unroll 1
        for (; steps > 1; steps--)
            weights.load(next += STEP_PACKS), body(weights);
    }
};
