/* pad, and the stage that puts an image on a canvas. */
#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    int64_t border;
    Size canvas; /* zeros if a border was given */
    Color color;
} PadParams;

extern const Op pad_op;

typedef struct {
    Size size;
    Offset at; /* where the image goes; what falls outside is cut off */
    Color color;
    Pixel pixel; /* planned */
} CanvasParams;

/* It copies the image's pixels as they are, and keeps its channels. */
extern const Op canvas_op;
