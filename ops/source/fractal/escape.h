/* How many steps a sample takes to escape. The CPU and the kernels share all of it. */
#pragma once

#include "ops/source/fractal/scene.h"

/* The plain loop. An orbit that returns exactly to where it was at the last power of two never escapes. */
#define DEFINE_ESCAPE_DIRECTLY(name, Real)                                                                     \
    SHARED_FN Escape name(Wide start, Wide c, int32_t limit) {                                                 \
        Real re = (Real)start.re, im = (Real)start.im, seen_re = re, seen_im = im;                             \
        int32_t count = 0;                                                                                     \
        while (count < limit && re * re + im * im <= 4) {                                                      \
            Real next = (Real)c.re + (re * re - im * im);                                                      \
            im = (Real)c.im + (2 * re) * im;                                                                   \
            re = next;                                                                                         \
            count = re == seen_re && im == seen_im ? limit : count + 1;                                        \
            if ((count & (count - 1)) == 0) seen_re = re, seen_im = im;                                        \
        }                                                                                                      \
        Escape escape = {count, {re, im, 0}};                                                                  \
        return escape;                                                                                         \
    }
DEFINE_ESCAPE_DIRECTLY(escape_in_floats, float)
DEFINE_ESCAPE_DIRECTLY(escape_in_doubles, double)

/* |center + offset|^2 > 4, exactly enough for the tip of the set at -2, where the sum would hide the offset. */
SHARED_FN bool starts_outside(const Scene *scene, Wide offset) {
    Wide mirrored = {scene->center.re * 2, scene->center.im * -2, 0},
         conjugate = {offset.re, -offset.im, offset.exponent};
    Wide growth = wide_multiply(wide_add(wide_normal(mirrored), conjugate, true), offset, true);
    growth.im = 0;
    return wide_add(scene->slack, wide_normal(growth), true).re > 0;
}

/* The longest skip from point `at` that suits an offset of that size and takes at most `*steps`; NULL for none.
 */
SHARED_FN const Skip *find_skip(const uint8_t *table, const OrbitPlace *orbit, int32_t at, int64_t size,
                                int32_t *steps) {
    if (orbit->levels == 0 || at % SHORTEST_SKIP != 1) return NULL;
    const Skip *skips = (const Skip *)(table + orbit->skips_at);
    int32_t block = at / SHORTEST_SKIP;
    if (size >= skips[skip_index(block, 0)].radius) return NULL;
    int32_t blocks = block ? block & -block : 1 << (orbit->levels - 1);
    for (; blocks > 0; blocks /= 2) {
        const Skip *skip = &skips[2 * block + blocks - 1];
        int32_t length = blocks * SHORTEST_SKIP < orbit->last - at ? blocks * SHORTEST_SKIP : orbit->last - at;
        if (length > *steps || size >= skip->radius) continue;
        *steps = length;
        return skip;
    }
    return NULL;
}

/* Perturbation: z is a point Z of a reference orbit plus a small offset d, and a step takes d to (2Z + d) d +
 * dc. When z comes nearer to zero than to Z, d would lose z's digits; it then starts again on the orbit of
 * zero. */
SHARED_FN Escape escape_by_perturbation(const Scene *scene, const uint8_t *table, Wide offset, bool extended) {
    Escape escape = {0, scene->center};
    offset = wide_normal(offset);
    if (starts_outside(scene, offset)) return escape;
    Wide zero = {0, 0, extended ? EXPONENT_OF_ZERO : 0};
    Wide d = extended ? offset : wide_plain(offset, true), dc = scene->is_julia ? zero : d;
    OrbitPlace orbit = scene->first;
    for (int32_t at = !scene->is_julia; escape.count < scene->limit;) {
        Wide point = ((const Wide *)(table + orbit.points_at))[at], z = wide_add(point, d, extended);
        escape.z = wide_plain(z, extended);
        if (plain_norm(escape.z) > 4) break;
        if (at == orbit.last || wide_size(z, extended) < wide_size(d, extended))
            d = z, point = zero, orbit = scene->critical, at = 0;
        int32_t steps = scene->limit - escape.count;
        const Skip *skip = find_skip(table, &orbit, at, wide_size(d, extended), &steps);
        if (skip) {
            d = wide_add(wide_multiply(skip->a, d, extended), wide_multiply(skip->b, dc, extended), extended);
        } else {
            d = wide_add(wide_multiply(wide_add(point, z, extended), d, extended), dc, extended);
            steps = 1;
        }
        at += steps;
        escape.count += steps;
    }
    return escape;
}

SHARED_FN Escape escape_of_sample(const Scene *scene, const uint8_t *table, int64_t x, int64_t y,
                                  Precision precision) {
    if (precision >= PRECISION_PERTURBATION)
        return escape_by_perturbation(scene, table, sample_offset(scene, x, y),
                                      precision == PRECISION_EXTENDED);
    Wide start = sample_point(scene, x, y), c = scene->is_julia ? scene->julia : start;
    return precision == PRECISION_FLOAT ? escape_in_floats(start, c, scene->limit)
                                        : escape_in_doubles(start, c, scene->limit);
}
