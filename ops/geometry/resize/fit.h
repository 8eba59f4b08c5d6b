/* The geometry of resize: what size is asked for, and what that makes of an image. */
#pragma once

#include "ops/core/geometry.h"

typedef enum { FIT_INSIDE, FIT_EXACTLY, FIT_SHRINK_ONLY, FIT_COVER, FIT_PERCENT } FitRule;

typedef struct {
    FitRule rule;
    Size box; /* a side of 0 is free */
    double percent;
} Fit;

Status parse_fit(const Option *option, const char *text, void *field, Error *error); /* Fit */

/* Sides round to the nearest, halves upwards, and are at least 1. They may exceed MAX_SIDE. */
Size fitted_size(const Fit *fit, Size image);
