/* crop and shave, which keep a rectangle. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    /* Its offset counts from the place that `gravity` names. Once planned, it counts from the top left corner.
     */
    Rectangle kept;
    double aspect; /* width over height: if not 0, the size is the largest of that shape that fits */
    Gravity gravity;
    bool clips; /* a rectangle that reaches outside the image is cut down to it, and not refused */
} CropParams;

extern const Op crop_op;

/* Its parameters are a Size: how many pixels go from the left and right, and from the top and bottom. */
extern const Op shave_op;

/* Hands a stage to crop, for a rectangle that counts from the top left corner. */
Status stage_become_crop(Stage *stage, Rectangle kept, Error *error);
