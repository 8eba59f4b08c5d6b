/* extent, which lays an image on a canvas of the background colour. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    /* The canvas is placed on the image as a crop's rectangle is. A side of 0 is the image's own. */
    Rectangle canvas;
    Gravity gravity;
    Size border; /* the canvas then grows by this much on each side, as with ImageMagick's -border */
    Color color; /* the plan's background, unless this is `given` */
} ExtentParams;

/* It only expands into other stages, so add it with plan_add(). */
extern const Op extent_op;
