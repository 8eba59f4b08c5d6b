/* Complex numbers with an exponent of their own, for values beyond the range of a double.
 *
 * Every function takes a constant `extended`. Where it is false, exponents are zero and cost nothing. */
#pragma once

#include <math.h>
#include <string.h>

#include "ops/core/numbers.h"

typedef struct {
    double re, im;
    int32_t exponent;
} Wide;

enum { EXPONENT_OF_ZERO = -(1 << 29), DOUBLE_BIAS = 1023, MANTISSA_BITS = 52 };

SHARED_FN int64_t bits_of_double(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Zero below the range of a double. */
SHARED_FN double power_of_two(int32_t exponent) {
    int64_t bits = (int64_t)(exponent < -DOUBLE_BIAS ? 0 : exponent + DOUBLE_BIAS) << MANTISSA_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The top half of the larger part's bits: its exponent and 20 bits of its mantissa. */
SHARED_FN int32_t leading_bits(Wide a) {
    int32_t re = (int32_t)(bits_of_double(a.re) >> 32) & INT32_MAX,
            im = (int32_t)(bits_of_double(a.im) >> 32) & INT32_MAX;
    return re > im ? re : im;
}

/* Grows with the larger part. Unlike a square, it cannot underflow. */
SHARED_FN int64_t wide_size(Wide a, bool extended) {
    return leading_bits(a) + (extended ? a.exponent * (INT64_C(1) << 20) : 0);
}

SHARED_FN Wide wide_normal(Wide a) {
    int32_t shift = (leading_bits(a) >> 20) - DOUBLE_BIAS;
    Wide normal = {a.re * power_of_two(-shift), a.im * power_of_two(-shift), a.exponent + shift};
    Wide zero = {0, 0, EXPONENT_OF_ZERO};
    return leading_bits(a) == 0 || normal.exponent < EXPONENT_OF_ZERO ? zero : normal;
}

/* With an exponent of zero. */
SHARED_FN Wide wide_plain(Wide a, bool extended) {
    double scale = power_of_two(a.exponent < DOUBLE_BIAS ? a.exponent : DOUBLE_BIAS);
    Wide plain = {a.re * scale, a.im * scale, 0};
    return extended ? plain : a;
}

SHARED_FN Wide wide_add(Wide a, Wide b, bool extended) {
    Wide plain = {a.re + b.re, a.im + b.im, 0};
    if (!extended) return plain;
    int32_t exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    double a_scale = power_of_two(a.exponent - exponent), b_scale = power_of_two(b.exponent - exponent);
    Wide sum = {a.re * a_scale + b.re * b_scale, a.im * a_scale + b.im * b_scale, exponent};
    return wide_normal(sum);
}

/* The result is not quite normal, which the next addition mends. */
SHARED_FN Wide wide_multiply(Wide a, Wide b, bool extended) {
    Wide product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re,
                    extended ? a.exponent + b.exponent : 0};
    return product;
}

SHARED_FN double plain_norm(Wide plain) {
    return plain.re * plain.re + plain.im * plain.im;
}
