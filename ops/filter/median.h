#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/op.h"

enum { MAX_MEDIAN_RADIUS = 1000 };

typedef struct {
    Size window;
} MedianParams;

extern const Op median_op;

/* Refuses a window that is too large. */
Status check_median_window(Size window, Error *error);

/* One channel of a band's input, as the sliding histograms see it. */
typedef struct {
    const uint8_t *top_left;
    int64_t stride;
    RowRange rows;
    int32_t width, channels, radius;
} MedianPlane;

SHARED_FN int median_radius(const Stage *stage) {
    return (int)(((const MedianParams *)stage->params)->window.width / 2);
}

/* How many samples of a window come before its median. */
SHARED_FN uint32_t median_rank(int radius) {
    return (uint32_t)(2 * radius * (radius + 1));
}

SHARED_FN MedianPlane median_plane(const Band *band, int channel) {
    const Shape *shape = &band->stage->in;
    MedianPlane plane = {band->in + channel * sample_bytes(shape->type),
                         row_bytes(shape),
                         band->in_rows,
                         (int32_t)shape->width,
                         shape->channels,
                         median_radius(band->stage)};
    return plane;
}

/* A window leaves the band's input only where that ends with the image, so its edge is the one to repeat. */
SHARED_FN const uint8_t *plane_row(const MedianPlane *plane, int64_t y) {
    int64_t row = clamp64(y, plane->rows.first, plane->rows.end - 1);
    return plane->top_left + (row - plane->rows.first) * plane->stride;
}

/* The index in a row of the sample that stands for column `x`. */
SHARED_FN int32_t plane_column(const MedianPlane *plane, int32_t x) {
    return (x < 0 ? 0 : x < plane->width ? x : plane->width - 1) * plane->channels;
}

/* The rows of the image that the window around row `y` covers. */
SHARED_FN RowRange window_rows(const MedianPlane *plane, int64_t y) {
    RowRange rows = {max64(y - plane->radius, plane->rows.first),
                     min64(y + plane->radius + 1, plane->rows.end)};
    return rows;
}

/* How often that window holds `row`. Counting an edge row once, with this weight, keeps short images cheap. */
SHARED_FN uint32_t row_repeats(const MedianPlane *plane, int64_t y, int64_t row) {
    int64_t first = row == plane->rows.first ? y - plane->radius : row;
    int64_t last = row == plane->rows.end - 1 ? y + plane->radius : row;
    return (uint32_t)(last - first + 1);
}
