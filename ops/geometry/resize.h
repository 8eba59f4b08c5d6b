/* resize: its options, and the choice of the stages that do its work. Those are in resize/. */
#pragma once

#include "ops/engine/op.h"
#include "ops/geometry/resize/fit.h"
#include "ops/geometry/resize/weights.h"

/* A zeroed `filter` is the box, so set it. */
typedef struct {
    Fit fit;
    int filter;  /* a Filter */
    bool linear; /* the samples are sRGB, to be resampled in linear light */
    /* Optional: the size of the picture where a decoder has scaled it, and rounded its sides up. */
    double extent_across, extent_down;
} ResizeParams;

/* It only expands into other stages, so add it with plan_add(). */
extern const Op resize_op;

/* The entries for --filter and --linear in a table of options, where the ResizeParams start the parameters. */
#define RESAMPLING_OPTIONS                                                                                     \
    {"filter",                                                                                                 \
     0,                                                                                                        \
     "F",                                                                                                      \
     parse_choice,                                                                                             \
     offsetof(ResizeParams, filter),                                                                           \
     .choices = filter_names,                                                                                  \
     .help = "lanczos (the default), bicubic, mitchell, bilinear, box, area, nearest, sample, and others"},    \
    {                                                                                                          \
        "linear", .offset = offsetof(ResizeParams, linear),                                                    \
                  .help = "resample in linear light, which keeps fine bright detail as bright as it was"       \
    }
