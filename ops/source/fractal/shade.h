/* From escapes to colours, with only arithmetic that every device rounds alike. */
#pragma once

#include <math.h>

#include "ops/source/fractal/scene.h"

SHARED_FN uint8_t mandel_shade(int32_t count, int32_t limit) {
    return (uint8_t)(int32_t)(255.f * sqrtf((float)count / (float)limit));
}

/* To seven digits, for positive numbers. The libraries' logarithms differ between devices. */
SHARED_FN double portable_log2(double value) {
    int32_t exponent = (int32_t)(bits_of_double(value * 1.4142135623730951) >> MANTISSA_BITS) - DOUBLE_BIAS;
    double near_one = value * power_of_two(-exponent), t = (near_one - 1) / (near_one + 1), u = t * t;
    return exponent + 2.8853900817779268 * t * (1 + u * (1. / 3 + u * (1. / 5 + u * (1. / 7))));
}

/* The root of a count that varies smoothly: far from the set, each step doubles log |z|. */
SHARED_FN double smooth_root(Escape escape, Wide c) {
    double count = escape.count;
    for (int more = 0; more < 64 && plain_norm(escape.z) < 0x1p32; more++, count++)
        escape.z = wide_add(wide_multiply(escape.z, escape.z, false), c, false);
    double norm = plain_norm(escape.z);
    count += 2 - portable_log2(portable_log2(norm > 4 ? norm : 4));
    return sqrt(count > 0 ? count : 0);
}

SHARED_FN Wide sample_constant(const Scene *scene, int64_t x, int64_t y) {
    return scene->is_julia ? scene->julia : sample_point(scene, x, y);
}

/* Samples are averaged as squares, which is nearly as light adds. */
typedef struct {
    uint32_t squares[3];
} Light;

SHARED_FN void add_light(Light *light, const Scene *scene, const uint8_t *table, int64_t x, int64_t y,
                         Escape escape) {
    uint32_t color = 0;
    if (scene->is_gray) {
        color = mandel_shade(escape.count, scene->limit) * 0x010101U;
    } else if (escape.count < scene->limit) {
        double place = smooth_root(escape, sample_constant(scene, x, y)) * scene->density * (int)PALETTE_LENGTH;
        color = ((const uint32_t *)table)[(int64_t)place % PALETTE_LENGTH];
    }
    for (int c = 0; c < 3; c++, color >>= 8)
        light->squares[c] += (color & 0xff) * (color & 0xff);
}

SHARED_FN void store_light(const Light *light, const Scene *scene, uint8_t *pixel) {
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)(int32_t)(sqrtf((float)light->squares[c]) / (float)scene->samples + .5f);
}
