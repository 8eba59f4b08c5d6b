// The inverse cosine transform of one block in one thread's registers, at full or reduced size.
//
// The weights and the two roundings are those that libjpeg-turbo's integer transforms come to. Its SIMD code
// keeps 16 bits where its C code keeps more, and its C code wraps samples far out of range where the SIMD code
// clamps them. Within the bounds here they agree, and no picture's coefficients pass them.
#pragma once

#include "cuda/core/pack.cuh"

// A number of this many bits lies in [-2^(bits - 1), 2^(bits - 1)).
constexpr int COEFFICIENT_BITS = 13, HALFWAY_BITS = 15, SAMPLE_BITS = 10;

// Watches that numbers fit in BITS bits, at one addition each.
template <int BITS>
struct RangeCheck {
    uint32_t seen = 0;

    __device__ int operator()(int number) {
        seen |= uint32_t(number) + (1U << (BITS - 1));
        return number;
    }
    __device__ bool failed() const {
        return seen >> BITS != 0;
    }
};

// Makes SIDE samples of 8 coefficients, and drops SHIFT bits with rounding. Sums are unsigned so that extreme
// coefficients may wrap them.
template <int SIDE, int SHIFT>
__device__ void transform_line(const uint32_t (&in)[8], int (&out)[SIDE]) {
    constexpr int shift = SHIFT + (SIDE == 8 ? 0 : SIDE == 4 ? 1 : 2);
    uint32_t mean = in[0] * (65536 / SIDE) + (1U << (shift - 1));
    auto odd = [&](int a, int b, int c, int d) { return in[1] * a + in[3] * b + in[5] * c + in[7] * d; };
    // Even frequencies are alike in samples that mirror each other, and odd ones are opposite.
    auto put_pair = [&](int i, uint32_t even_part, uint32_t odd_part) {
        out[i] = int(even_part + odd_part) >> shift;
        out[SIDE - 1 - i] = int(even_part - odd_part) >> shift;
    };
    if constexpr (SIDE == 8) {
        uint32_t outer = in[2] * 10703 + in[6] * 4433, inner = in[2] * 4433 - in[6] * 10704;
        uint32_t plus = mean + in[4] * 8192, minus = mean - in[4] * 8192;
        put_pair(0, plus + outer, odd(11363, 9633, 6437, 2260));
        put_pair(1, minus + inner, odd(9633, -2259, -11362, -6436));
        put_pair(2, minus - inner, odd(6437, -11362, 2261, 9633));
        put_pair(3, plus - outer, odd(2260, -6436, 9633, -11363));
    } else if constexpr (SIDE == 4) {
        uint32_t even = in[2] * 15137 - in[6] * 6270;
        put_pair(0, mean + even, odd(20995, 7373, -4926, -4176));
        put_pair(1, mean - even, odd(8697, -17799, 11893, -1730));
    } else {
        put_pair(0, mean, odd(29692, -10426, 6967, -5906));
    }
}

__device__ inline uint32_t clamp_to_byte(int number) {
    return uint32_t(min(max(number, 0), 255));
}

// Row y of the block is `rows[y * STRIDE]`: eight 16-bit coefficients before, and SIDE 8-bit samples after.
// False if the coefficients are extreme.
template <int SIDE, int STRIDE>
__device__ bool transform_block(uint4 *rows) {
    Words<4> coefficients[8];
#pragma unroll
    for (int y = 0; y < 8; y++) {
        uint4 row = rows[y * STRIDE];
        coefficients[y] = {{row.x, row.y, row.z, row.w}};
    }

    RangeCheck<HALFWAY_BITS> check_halfway;
    uint32_t halfway[SIDE][8];
#pragma unroll
    for (int x = 0; x < 8; x++) {
        uint32_t column[8];
        int results[SIDE];
#pragma unroll
        for (int y = 0; y < 8; y++)
            column[y] = int16_t(coefficients[y].template sample<uint16_t>(x));
        transform_line<SIDE, 11>(column, results);
        bool is_used = SIDE == 8 || x % 2 == 1 || x == 0 || (SIDE == 4 && x != 4);
#pragma unroll
        for (int y = 0; y < SIDE; y++)
            halfway[y][x] = is_used ? check_halfway(results[y]) : 0;
    }

    RangeCheck<SAMPLE_BITS> check_sample;
#pragma unroll
    for (int y = 0; y < SIDE; y++) {
        int samples[SIDE];
        transform_line<SIDE, 18>(halfway[y], samples);
        Words<2> bytes = make_words<uint8_t, 2>(
            [&](int x) { return x < SIDE ? clamp_to_byte(check_sample(samples[x % SIDE]) + 128) : 0; });
        *reinterpret_cast<uint2 *>(rows + y * STRIDE) = make_uint2(bytes.at[0], bytes.at[1]);
    }
    return !check_halfway.failed() && !check_sample.failed();
}
