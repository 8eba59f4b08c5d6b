/* Samples of any type, by index. With a constant `type`, each of these is one load or store. */
#pragma once

#include <string.h>

#include "ops/core/image.h"

SHARED_FN uint64_t sample_bits(const void *samples, int64_t index, SampleType type) {
    if (type == SAMPLE_I64) return ((const uint64_t *)samples)[index];
    if (type > SAMPLE_U16) return ((const uint32_t *)samples)[index];
    return get_sample(samples, index, type == SAMPLE_U16);
}

SHARED_FN void put_sample_bits(void *samples, int64_t index, SampleType type, uint64_t bits) {
    if (type == SAMPLE_I64)
        ((uint64_t *)samples)[index] = bits;
    else if (type > SAMPLE_U16)
        ((uint32_t *)samples)[index] = (uint32_t)bits;
    else
        put_sample(samples, index, type == SAMPLE_U16, (uint32_t)bits);
}

SHARED_FN int64_t integer_sample(const void *samples, int64_t index, SampleType type) {
    uint64_t bits = sample_bits(samples, index, type);
    return type == SAMPLE_I32 ? (int32_t)bits : (int64_t)bits;
}

SHARED_FN uint32_t bits_of_float(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SHARED_FN float float_of_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The value of a sample with these bits. It is exact, but for an int64 beyond 2^53. */
SHARED_FN double real_of_bits(uint64_t bits, SampleType type) {
    if (type == SAMPLE_F32) return float_of_bits((uint32_t)bits);
    return type == SAMPLE_I64 ? (double)(int64_t)bits : (double)(int32_t)bits;
}

SHARED_FN double real_sample(const void *samples, int64_t index, SampleType type) {
    return real_of_bits(sample_bits(samples, index, type), type);
}

/* A float's negative zero is zero; its NaN is not. */
SHARED_FN bool is_nonzero(uint64_t bits, SampleType type) {
    return (type == SAMPLE_F32 ? bits & 0x7fffffff : bits) != 0;
}

SHARED_FN int64_t image_samples(const Shape *shape) {
    return row_samples(shape) * shape->height;
}

/* Calls an ALWAYS_INLINE function with `type` as its last argument, compiled once for each value. */
#define WITH_SAMPLE_TYPE(type, function, ...)                                                                  \
    ((type) == SAMPLE_U8    ? function(__VA_ARGS__, SAMPLE_U8)                                                 \
     : (type) == SAMPLE_U16 ? function(__VA_ARGS__, SAMPLE_U16)                                                \
     : (type) == SAMPLE_I32 ? function(__VA_ARGS__, SAMPLE_I32)                                                \
     : (type) == SAMPLE_I64 ? function(__VA_ARGS__, SAMPLE_I64)                                                \
                            : function(__VA_ARGS__, SAMPLE_F32))

/* The same for the types that TAKES_WIDE allows, which are all but int64. */
#define WITH_IMAGE_TYPE(type, function, ...)                                                                   \
    ((type) == SAMPLE_U8    ? function(__VA_ARGS__, SAMPLE_U8)                                                 \
     : (type) == SAMPLE_U16 ? function(__VA_ARGS__, SAMPLE_U16)                                                \
     : (type) == SAMPLE_I32 ? function(__VA_ARGS__, SAMPLE_I32)                                                \
                            : function(__VA_ARGS__, SAMPLE_F32))
