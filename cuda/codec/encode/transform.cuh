// The JPEG encoder's second step: from a block's samples to its quantised coefficients, in one thread's
// registers. The transform is that of Loeffler, Ligtenberg and Moschytz, with the 13-bit constants and the two
// roundings that make it equal to libjpeg-turbo's "islow".
#pragma once

#include "cuda/codec/encode/tile.cuh"

namespace jpeg_encoder {

constexpr int FRACTION_BITS = 13; // of the constants
constexpr int SPARE_BITS = 2;     // of precision, kept between the rows' pass and the columns'

// Transforms eight numbers that lie STRIDE apart, and rounds SHIFT bits off the fixed-point results.
template <int STRIDE, int SHIFT>
__device__ void transform_line(int *line) {
    int sums[4], differences[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        sums[i] = line[i * STRIDE] + line[(7 - i) * STRIDE];
        differences[i] = line[i * STRIDE] - line[(7 - i) * STRIDE];
    }
    auto store = [&](int frequency, int value) {
        line[frequency * STRIDE] = (value + (1 << (SHIFT - 1))) >> SHIFT;
    };

    // Even frequencies are symmetric about the middle, so they depend on the sums alone.
    int outer = sums[0] - sums[3], inner = sums[1] - sums[2], turn = 4433 * (outer + inner);
    store(0, (sums[0] + sums[3] + sums[1] + sums[2]) * (1 << FRACTION_BITS));
    store(4, (sums[0] + sums[3] - sums[1] - sums[2]) * (1 << FRACTION_BITS));
    store(2, turn + 6270 * outer);
    store(6, turn - 15137 * inner);

    // Odd ones depend on the differences, and share products of pairs of them.
    int a = differences[0], b = differences[1], c = differences[2], d = differences[3];
    int all = 9633 * (a + b + c + d);
    int ad = -7373 * (a + d), bc = -20995 * (b + c), ac = all - 3196 * (a + c), bd = all - 16069 * (b + d);
    store(1, 12299 * a + ad + ac);
    store(3, 25172 * b + bc + bd);
    store(5, 16819 * c + bc + ac);
    store(7, 2446 * d + ad + bd);
}

// The card has no integer divider. With this many bits, multiplying is exact for any 8-bit step and a dividend
// below 4,096.
constexpr int RECIPROCAL_BITS = 20;

inline uint32_t reciprocal_of(int step) {
    return uint32_t(ceil_div(1 << RECIPROCAL_BITS, step));
}

// The transform leaves values 8 times too large, up to 8,192. This gives value / (8 * step), with halves
// rounded away from 0.
__device__ inline int quantise(int value, uint32_t reciprocal) {
    uint32_t half_steps = uint32_t(abs(value)) / 4 * reciprocal >> RECIPROCAL_BITS;
    int steps = int(half_steps + 1) / 2;
    return value < 0 ? -steps : steps;
}

// Replaces the samples with coefficients in zigzag order. Bit i of the result says that coefficient i is not 0.
__device__ inline uint64_t transform_block(Block &block, const uint32_t *reciprocals) {
    constexpr int ZIGZAG[AREA] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                  12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                  35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                  58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
    int values[AREA];
#pragma unroll
    for (int i = 0; i < AREA; i++)
        values[i] = block[i];
#pragma unroll
    for (int row = 0; row < SIDE; row++)
        transform_line<1, FRACTION_BITS - SPARE_BITS>(values + row * SIDE);
#pragma unroll
    for (int column = 0; column < SIDE; column++)
        transform_line<SIDE, FRACTION_BITS + SPARE_BITS>(values + column);
    uint64_t nonzero = 0;
#pragma unroll
    for (int i = 0; i < AREA; i++) {
        int coefficient = quantise(values[ZIGZAG[i]], reciprocals[ZIGZAG[i]]);
        block[i] = int16_t(coefficient);
        nonzero |= uint64_t(coefficient != 0) << i;
    }
    return nonzero;
}

} // namespace jpeg_encoder
