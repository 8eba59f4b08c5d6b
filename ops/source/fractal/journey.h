/* What mandel is asked for beyond its fixed views: a place, how to colour it, and perhaps a zoom. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"
#include "ops/source/fractal/palette.h"
#include "ops/source/fractal/wide.h"

/* Text is NULL, and a number 0, unless it was given. */
typedef struct {
    Palette palette;
    const char *center, *span, *to_span, *julia;
    int64_t frames, samples;
    int precision;
    bool no_approximation;
    double density;

    /* Prepared once, for the deepest frame. */
    Bytes first_orbit, critical_orbit;
    Wide slack;
} Journey;

/* The pixel grid of a fixed view. */
typedef struct {
    double re, im, step_re, step_im;
} FixedGrid;

bool journey_has_place(const Journey *journey);

/* `iterations` is 0 for a limit that suits the depth. */
Status journey_prepare(Journey *journey, Size size, int64_t iterations, TellProgress tell, Error *error);
void journey_release(Journey *journey);

/* Hands the stage, whose shape is set, to fractal_op. `grid` is NULL unless the place is a fixed view. */
Status journey_plan(Journey journey, int64_t iterations, const FixedGrid *grid, Stage *stage, Error *error);
