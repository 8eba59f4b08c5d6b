// The arithmetic of resize on the tensor cores, which multiply only bytes. Pixels are taken apart into planes,
// each plane is weighed by each digit of the weights, and those sums are put together again. They are exact, so
// the results are those of ops/geometry/resize/sums.h.
#pragma once

#include "cuda/geometry/resize/strips.cuh"

extern "C" {
#include "ops/filter/level.h"
}

// 8-bit gray, RGB or RGBA with a maxval of 255, or 16-bit gray or RGB.
template <class T, int COUNT>
struct Format {
    static constexpr int CHANNELS = COUNT, PIXEL = CHANNELS * sizeof(T);
    static constexpr bool ALPHA = CHANNELS == 4;
    // The planes of a channel. Colour times alpha has 16 bits, and alpha itself needs no second plane.
    static constexpr int DEPTH = ALPHA ? 2 : sizeof(T), PLANES = CHANNELS * DEPTH - ALPHA;
    // The fewest pixels that fill whole words.
    static constexpr int RUN = PIXEL % 4 == 0 ? 1 : PIXEL % 2 == 0 ? 2 : 4;
};

// Word k of the result holds byte k of each of four pixels, which have SIZE bytes.
template <int SIZE>
__device__ Words<SIZE> transposed(const Words<SIZE> &pixels) {
    const uint32_t *in = pixels.at;
    if constexpr (SIZE <= 2) {
        return permute_bytes<SIZE>(pixels, [](int i) { return i % 4 * SIZE + i / 4; });
    } else if constexpr (SIZE == 3) {
        uint32_t early = __byte_perm(in[0], in[1], 0x5241), late = __byte_perm(in[1], in[2], 0x6352);
        return {{__byte_perm(in[0], late, 0x5430), __byte_perm(early, late, 0x7610),
                 __byte_perm(early, in[2], 0x7432)}};
    } else {
        Words<SIZE> planes;
#pragma unroll
        for (int k = 0; k < SIZE; k += 2) {
            int next = k + SIZE, selector = k % 4 * 0x0101 + next % 4 * 0x1010 + 0x5140;
            uint32_t early = __byte_perm(in[k / 4], in[next / 4], selector);
            uint32_t late = __byte_perm(in[SIZE / 2 + k / 4], in[SIZE / 2 + next / 4], selector);
            planes.at[k] = __byte_perm(early, late, 0x5410),
            planes.at[k + 1] = __byte_perm(early, late, 0x7632);
        }
        return planes;
    }
}

// A word for each plane of four pixels.
template <class F>
__device__ Words<F::PLANES> planes_of(const Words<F::PIXEL> &pixels) {
    if constexpr (F::ALPHA) {
        Words<8> products;
#pragma unroll
        for (int w = 0; w < 8; w++) // red and green, or blue and 1, times alpha
            products.at[w] =
                __byte_perm(pixels.at[w / 2], 1, w % 2 ? 0x5452 : 0x5150) * (pixels.at[w / 2] >> 24);
        Words<8> bytes = transposed(products);
        Words<F::PLANES> planes;
#pragma unroll
        for (int plane = 0; plane < F::PLANES; plane++)
            planes.at[plane] = bytes.at[plane];
        return planes;
    } else {
        return transposed(pixels);
    }
}

// Four pixels of results. At 8 bits they are not yet clipped.
template <class F>
struct Levels {
    int32_t at[4][F::CHANNELS];

    __device__ Words<F::PIXEL> pixels() const {
        auto level = [&](int i) { return at[i / F::CHANNELS][i % F::CHANNELS]; };
        Words<F::PIXEL> words;
#pragma unroll
        for (int w = 0; w < F::PIXEL; w++) {
            if constexpr (F::PIXEL == F::CHANNELS)
                words.at[w] = clipped_bytes(level(4 * w), level(4 * w + 1), level(4 * w + 2), level(4 * w + 3));
            else
                words.at[w] = __byte_perm(level(2 * w), level(2 * w + 1), 0x5410);
        }
        return words;
    }

    __device__ Words<F::PLANES> planes() const {
        Words<F::PLANES> words;
        if constexpr (F::DEPTH == 1) {
#pragma unroll
            for (int c = 0; c < F::CHANNELS; c++)
                words.at[c] = clipped_bytes(at[0][c], at[1][c], at[2][c], at[3][c]);
        } else {
            words = planes_of<F>(pixels());
        }
        return words;
    }
};

// Added to a sum so that dropping its fraction rounds it.
constexpr int HALF = 1 << (WEIGHT_BITS - 1);

// The sums of a strip for 8 rows or columns. A lane has four, numbered as in add_product().
template <class F>
class PlaneSums {
    static constexpr int POWERS = DIGITS + F::DEPTH - 1;
    int32_t at[F::CHANNELS][POWERS][4] = {}; // for each power of 256

    // The lower 32 bits of a sum.
    __device__ uint32_t low(int c, int i) const {
        uint32_t sum = 0;
#pragma unroll
        for (int power = 0; power < POWERS; power++)
            sum += uint32_t(at[c][power][i]) << 8 * power;
        return sum;
    }

    // All but the lower 16 bits, where there are two planes.
    __device__ int32_t high(int c, int i) const {
        return (((at[c][0][i] >> 8) + at[c][1][i]) >> 8) + at[c][2][i] + at[c][3][i] * 256;
    }

    // Floats give each rounded quotient or one more, and the sign of the remainder tells which. A transparent
    // pixel gets levels of 0 or less from its scale of 0, as a branch would keep pixels from overlapping.
    __device__ void divide_by_alpha(int i, int32_t total, int32_t (&pixel)[4]) const {
        int32_t alpha = low(3, i), divisor = alpha == UINT8_MAX * total ? UINT8_MAX << WEIGHT_BITS : alpha;
        float scale = (alpha < HALF ? 0.F : 0x1p16F) * __fdividef(1, fmaxf(float(divisor), 1));
#pragma unroll
        for (int c = 0; c < 3; c++) {
            int32_t estimate = nearest_integer(fmaf(float(high(c, i)), scale, .125F));
            pixel[c] = estimate + (int32_t(low(c, i) + (divisor >> 1) - uint32_t(estimate) * divisor) >> 31);
        }
        pixel[3] = (alpha + HALF) >> WEIGHT_BITS;
    }

  public:
    __device__ PlaneSums() {
#pragma unroll
        for (int i = 0; i < 4 * F::CHANNELS; i++)
            at[i / 4][0][i % 4] = F::ALPHA ? 0 : HALF;
    }

    // A lane gives the first four and the last four of its inputs.
    __device__ void add(const StepWeights &weights, const Words<F::PLANES> &early,
                        const Words<F::PLANES> &late) {
#pragma unroll
        for (int plane = 0; plane < F::PLANES; plane++)
#pragma unroll
            for (int digit = 0; digit < DIGITS; digit++)
                add_product(at[plane / F::DEPTH][plane % F::DEPTH + digit], weights.digits[digit],
                            {{early.at[plane], late.at[plane]}});
    }

    // `total` is that of the weights.
    __device__ void round(int i, int32_t total, int32_t maxval, int32_t (&pixel)[F::CHANNELS]) const {
        if constexpr (F::ALPHA) {
            divide_by_alpha(i, total, pixel);
        } else {
#pragma unroll
            for (int c = 0; c < F::CHANNELS; c++)
                if constexpr (F::DEPTH == 2)
                    pixel[c] = max(min(high(c, i) >> (WEIGHT_BITS - 16), maxval), 0);
                else
                    pixel[c] = int32_t(low(c, i)) >> WEIGHT_BITS;
        }
    }
};

// Filters a strip for two groups of 8 rows or columns. `inputs(group)` makes a function that gives the planes
// of the lane's next four inputs. The results are those of the lane's upper and lower output, each with two
// pixels from each group.
template <class F, class Inputs>
__device__ void filter_strip(const StripWeights<ANY_STEPS> &weights, int steps, int32_t maxval, Inputs inputs,
                             Levels<F> (&results)[2]) {
    // Groups go one after the other to spare registers, unless together they can share the loads of weights.
    constexpr int TOGETHER = F::PLANES <= 3 ? 2 : 1;
    decltype(inputs(0)) next[] = {inputs(0), inputs(1)};
#pragma unroll
    for (int first = 0; first < 2; first += TOGETHER) {
        PlaneSums<F> sums[TOGETHER];
        weights.for_each_step(steps, [&](const StepWeights &step) {
#pragma unroll
            for (int k = 0; k < TOGETHER; k++) {
                Words<F::PLANES> early = next[first + k](), late = next[first + k]();
                sums[k].add(step, early, late);
            }
        });
#pragma unroll
        for (int i = 0; i < 4 * TOGETHER; i++) {
            int lower = i / 2 % 2, group = first + i / 4;
            sums[i / 4].round(i % 4, weights.totals[lower], maxval, results[lower].at[2 * group + i % 2]);
        }
    }
}

// The same with fixed steps, where all the inputs are at hand. The digits then go one after the other, by
// Horner's rule, which takes a third of the registers.
template <class F, int STEPS, class Inputs>
__device__ void filter_strip(const StripWeights<STEPS> &weights, int, int32_t, Inputs inputs,
                             Levels<F> (&results)[2]) {
    static_assert(F::DEPTH == 1, "the sums must fit in 32 bits");
#pragma unroll
    for (int group = 0; group < 2; group++) {
        auto next = inputs(group);
        Words<F::PLANES> early[STEPS], late[STEPS];
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            early[step] = next(), late[step] = next();
#pragma unroll
        for (int c = 0; c < F::CHANNELS; c++) {
            int32_t sums[4] = {};
#pragma unroll
            for (int digit = DIGITS - 1; digit >= 0; digit--) {
#pragma unroll
                for (int32_t &sum : sums)
                    sum = sum * 256 + (digit == 0 ? HALF : 0);
#pragma unroll
                for (int step = 0; step < STEPS; step++)
                    add_product(sums, weights.held[step].digits[digit],
                                {{early[step].at[c], late[step].at[c]}});
            }
#pragma unroll
            for (int i = 0; i < 4; i++)
                results[i / 2].at[2 * group + i % 2][c] = sums[i] >> WEIGHT_BITS;
        }
    }
}
