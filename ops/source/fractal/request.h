/* What mandel is asked for beyond its fixed views: a place, how to colour it, and perhaps a zoom. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"
#include "ops/source/fractal/palette.h"
#include "ops/source/fractal/wide.h"

/* Text is NULL, and a number 0, unless it was given. */
typedef struct {
    PaletteChoice palette;
    const char *center, *span, *to_span, *julia;
    int64_t frames, samples;
    int precision;
    bool no_approximation;
    double density;

    /* Prepared once, for the deepest frame. */
    Bytes first_orbit, critical_orbit;
    Wide slack;
} FractalRequest;

/* The pixel grid of a fixed view. */
typedef struct {
    double re, im, step_re, step_im;
} FixedGrid;

bool fractal_request_has_place(const FractalRequest *request);

/* `iterations` is 0 for a limit that suits the depth. */
Status fractal_request_prepare(FractalRequest *request, Size size, int64_t iterations, TellProgress tell,
                               Error *error);
void fractal_request_release(FractalRequest *request);

/* Hands the stage, whose shape is set, to fractal_op. `grid` is NULL unless the place is a fixed view. */
Status fractal_request_plan(FractalRequest request, int64_t iterations, const FixedGrid *grid, Stage *stage,
                            Error *error);
