/* The Mandelbrot set in float32. Every operation below is rounded by itself, on every device. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/method.h"
#include "ops/engine/op.h"
#include "ops/source/fractal/request.h"

typedef struct {
    float re, im;
} Complex;

typedef struct {
    Complex corner, step; /* of the pixel grid */
    int32_t limit;        /* of iterations */
} MandelView;

typedef struct {
    FractalRequest request;
    int64_t view_number, iterations; /* 0 unless given */
    Size size;
    Method method;
    int64_t group;   /* pixels for each thread of method 3 */
    MandelView view; /* planned */
} MandelParams;

extern const Op mandel_op;

SHARED_FN Complex mandel_point(const MandelView *view, int32_t x, int32_t y) {
    Complex c = {view->corner.re + (float)x * view->step.re, view->corner.im + (float)y * view->step.im};
    return c;
}

SHARED_FN bool mandel_escaped(Complex z) {
    return z.re * z.re + z.im * z.im > 4.f;
}

SHARED_FN Complex mandel_step(Complex z, Complex c) {
    Complex next = {c.re + (z.re * z.re - z.im * z.im), c.im + (2.f * z.re) * z.im};
    return next;
}

/* The plain loop, taken up after `count` steps at `z`. */
SHARED_FN int32_t mandel_count_from(Complex c, Complex z, int32_t count, int32_t limit) {
    for (; count < limit && !mandel_escaped(z); count++)
        z = mandel_step(z, c);
    return count;
}
