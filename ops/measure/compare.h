#pragma once

#include "ops/engine/op.h"

/* SSIM is averaged over the places where its whole window fits. Each value is cut to a multiple of
 * 1 / SSIM_UNIT, so that the sum is an integer and its order does not matter. */
enum { SSIM_RADIUS = 5, SSIM_TAPS = 2 * SSIM_RADIUS + 1, SSIM_UNIT = 1 << 28 };

typedef struct {
    double weights[SSIM_TAPS], mean_floor, variance_floor;
} SsimWindow;

typedef struct {
    uint64_t differing, largest, squares;
    int64_t ssim;
} ComparePartial;

/* The stage's operand is the reference image. */
typedef struct {
    const char *path;
    int64_t max_diff;
    SsimWindow window; /* planned */
} CompareParams;

extern const Op compare_op;

/* Weighted means of the two images' samples, of the sum of their squares, and of their product. */
typedef struct {
    double a, b, squares, product;
} Moments;

SHARED_FN Moments moments_of(uint32_t a, uint32_t b) {
    double x = (int32_t)a, y = (int32_t)b;
    Moments moments = {x, y, x * x + y * y, x * y};
    return moments;
}

SHARED_FN Moments moments_add(Moments sum, double weight, Moments term) {
    Moments next = {sum.a + weight * term.a, sum.b + weight * term.b, sum.squares + weight * term.squares,
                    sum.product + weight * term.product};
    return next;
}

SHARED_FN int32_t ssim_of(Moments m, const SsimWindow *window) {
    double cross = m.a * m.b, norms = m.a * m.a + m.b * m.b;
    double above = (2 * cross + window->mean_floor) * (2 * (m.product - cross) + window->variance_floor);
    double below = (norms + window->mean_floor) * (m.squares - norms + window->variance_floor);
    return (int32_t)(above / below * (int)SSIM_UNIT + .5);
}

/* The band's rows that have a whole window, and the samples in each. Either may be none. */
SHARED_FN RowRange ssim_rows(const Shape *shape, RowRange rows) {
    RowRange inner = {max64(rows.first, SSIM_RADIUS), min64(rows.end, shape->height - SSIM_RADIUS)};
    inner.end = max64(inner.first, inner.end);
    return inner;
}

SHARED_FN int64_t ssim_row_samples(const Shape *shape) {
    return max64(shape->width + 1 - SSIM_TAPS, 0) * shape->channels;
}
