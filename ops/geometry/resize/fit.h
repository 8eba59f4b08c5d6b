/* The geometry of resize: what size is asked for, and what that makes of an image. */
#pragma once

#include "ops/core/geometry.h"

typedef enum {
    FIT_INSIDE,  /* the box; a side of 0 is free */
    FIT_EXACTLY, /* the box; a side of 0 stays as it is */
    FIT_COVER,   /* the box, which needs both sides */
    FIT_PERCENT,
    FIT_AREA,
} FitRule;

typedef struct {
    FitRule rule;
    Size box;
    bool only_shrinks, only_enlarges; /* a side that would go the other way stays as it is */
    double percent_across, percent_down;
    int64_t area; /* in pixels */
} Fit;

/* Stores a Fit, from W, Wx, xH or WxH with any of ! ^ > <, or from N%, N%xM% or N@. */
Status parse_fit(const Option *option, const char *text, void *field, Error *error);

/* Sides round to the nearest, halves upwards, and are at least 1. They may exceed MAX_SIDE. */
Size fitted_size(const Fit *fit, Size image);
