/* tile, which cuts an image into many. */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

typedef struct {
    Size size;
    int64_t overlap; /* less than either side */
} TileParams;

extern const Op tile_op;
