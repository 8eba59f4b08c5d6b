/* Samples as real numbers. An op of this folder computes in double, and rounds once, to its result's type. */
#pragma once

#include "ops/core/samples.h"

/* The least and the greatest value that an image of integers can hold. */
typedef struct {
    double low, high;
} Limits;

static inline Limits limits_of(const Shape *shape) {
    Limits unsigned_limits = {0, (double)shape->maxval}, int16 = {INT16_MIN, INT16_MAX},
           int32 = {INT32_MIN, INT32_MAX};
    return shape->type <= SAMPLE_U16 ? unsigned_limits : holds_int16(shape) ? int16 : int32;
}

SHARED_FN bool bits_are_nan(uint32_t bits) {
    return (int32_t)(bits & 0x7fffffff) > 0x7f800000;
}

/* A processor and a card make different NaNs, so every NaN that is computed becomes NumPy's. */
SHARED_FN uint32_t with_usual_nan(uint32_t bits) {
    return bits_are_nan(bits) ? 0x7fc00000 : bits;
}

/* Returns the bits of the sample nearest to `value`. An integer is clipped, a half goes to the even neighbour,
 * and NaN becomes 0. Adding a large constant does the rounding, and leaves the integer in the lowest bits. */
SHARED_FN uint32_t nearest_sample(double value, Limits limits, SampleType type) {
    if (type == SAMPLE_F32) return with_usual_nan(bits_of_float((float)value));
    if (type == SAMPLE_I32) value = value == value ? value : 0;
    value = value > limits.low ? value : limits.low;
    value = (value < limits.high ? value : limits.high) + 0x1.8p52;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)bits;
}

/* The same in single precision, for any type but int32. */
SHARED_FN uint32_t nearest_sample_to_float(float value, float maxval, SampleType type) {
    if (type == SAMPLE_F32) return with_usual_nan(bits_of_float(value));
    value = value > 0 ? value : 0;
    return bits_of_float((value < maxval ? value : maxval) + 0x1p23f) & 0xffff;
}

/* The value of a sample of any type but int32 and int64. */
SHARED_FN float float_of_sample(uint32_t bits, SampleType type) {
    return type == SAMPLE_F32 ? float_of_bits(bits) : (float)(int32_t)bits;
}
