/* One picture of the Mandelbrot set or of a Julia set, at any place and depth. */
#pragma once

#include "ops/engine/op.h"
#include "ops/source/fractal/wide.h"

typedef enum {
    PRECISION_AUTO,
    PRECISION_FLOAT,
    PRECISION_DOUBLE,
    PRECISION_PERTURBATION,
    PRECISION_EXTENDED
} Precision;

/* Many steps as one: while an offset d is smaller than `radius`, a wide_size(), it becomes a d + b dc. */
typedef struct {
    Wide a, b;
    int64_t radius;
} Skip;

/* A skip of level L takes SHORTEST_SKIP << L steps, or those left in the orbit. Skips start at point 1, and are
 * stored as a binary tree in order. */
enum { SHORTEST_SKIP = 4 };

SHARED_FN int32_t skip_index(int32_t block, int level) {
    return 2 * block + (1 << level) - 1;
}

/* A reference orbit in the stage's table. */
typedef struct {
    int64_t points_at, skips_at;
    int32_t last;   /* the index of its last point */
    int32_t levels; /* of skips; 0 for none */
} OrbitPlace;

enum { PALETTE_LENGTH = 2048 };

/* The table starts with the palette, as 0xbbggrr. */
typedef struct {
    Precision precision;
    bool is_julia, is_gray;
    int32_t limit, samples; /* `samples` along each side of a pixel */
    Wide center, julia;     /* plain */
    Wide step;              /* from one sample to the next, across and down */
    double middle_x, middle_y, density;
    Wide slack;                 /* |center|^2 - 4 */
    OrbitPlace first, critical; /* of the centre, and of zero; one and the same in the Mandelbrot set */
} Scene;

extern const Op fractal_op;

typedef struct {
    int32_t count;
    Wide z; /* plain; where it escaped */
} Escape;

/* From the centre to a sample; not normal. */
SHARED_FN Wide sample_offset(const Scene *scene, int64_t x, int64_t y) {
    Wide offset = {((double)x - scene->middle_x) * scene->step.re,
                   ((double)y - scene->middle_y) * scene->step.im, scene->step.exponent};
    return offset;
}

SHARED_FN Wide sample_point(const Scene *scene, int64_t x, int64_t y) {
    return wide_add(scene->center, wide_plain(sample_offset(scene, x, y), true), false);
}
