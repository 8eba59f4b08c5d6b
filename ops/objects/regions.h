#pragma once

#include "ops/engine/op.h"

/* A reduction whose partial result and totals are a Region for each label, from 0. */
extern const Op regions_op;

/* Zeros describe no pixels, and joining two regions only adds and takes maxima, so order does not matter. */
typedef struct {
    uint64_t area, x_sum, y_sum;
    uint32_t not_left, not_top; /* the bits of the least x and y, inverted */
    uint32_t right, bottom;     /* the greatest x and y */
} Region;

/* The rectangle of `width` by `height` pixels whose top left corner is (x, y). */
SHARED_FN Region region_of_rectangle(uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    uint64_t area = (uint64_t)width * height;
    Region region = {
        area,          area * (2 * x + width - 1) / 2, area * (2 * y + height - 1) / 2, ~x, ~y, x + width - 1,
        y + height - 1};
    return region;
}
