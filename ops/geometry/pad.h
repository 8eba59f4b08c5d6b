#pragma once

#include "ops/core/color.h"
#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    int64_t border;
    Size canvas; /* zeros if a border was given */
    Color color;
    Offset at; /* planned: where the image goes */
    Pixel pixel;
} PadParams;

extern const Op pad_op;
