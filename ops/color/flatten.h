/* Removes alpha by laying the image on a background, for formats that have no alpha. */
#pragma once

#include "ops/core/color.h"
#include "ops/engine/op.h"

typedef struct {
    Color background;
    Pixel pixel; /* planned */
} FlattenParams;

extern const Op flatten_op;
