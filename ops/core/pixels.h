/* Whole pixels, for the arithmetic that a CPU loop and a kernel share. */
#pragma once

#include "ops/core/image.h"

typedef struct {
    uint32_t at[MAX_CHANNELS];
} Samples;

/* How a picture's pixels are stored. Code is compiled once for each value of the first two members. */
typedef struct {
    int channels;
    bool wide;
    uint32_t maxval;
    uint64_t reciprocal; /* of the maxval, for over_maxval() */
} Layout;

static inline Layout layout_of(const Shape *shape) {
    bool wide = shape->type == SAMPLE_U16;
    Layout layout = {shape->channels, wide, shape->maxval,
                     (UINT64_C(1) << (wide ? 48 : 24)) / shape->maxval + 1};
    return layout;
}

/* Lets the compiler see the first two members as constants. */
SHARED_FN Layout fixed_layout(Layout layout, int channels, bool wide) {
    layout.channels = channels;
    layout.wide = wide;
    return layout;
}

SHARED_FN int layout_colors(Layout layout) {
    return layout.channels >= 3 ? 3 : 1;
}

/* Divides a number of at most maxval squared by the maxval, and rounds. It is exact, and it vectorises. */
SHARED_FN uint32_t over_maxval(uint32_t number, Layout layout) {
    number += layout.maxval / 2;
    return layout.wide ? (uint32_t)(number * layout.reciprocal >> 48)
                       : number * (uint32_t)layout.reciprocal >> 24;
}

/* `front`, of opacity `alpha`, over an opaque `back`. */
SHARED_FN uint32_t mix_samples(uint32_t front, uint32_t back, uint32_t alpha, Layout layout) {
    return over_maxval(front * alpha + back * (layout.maxval - alpha), layout);
}

SHARED_FN Samples load_pixel(const void *pixels, int64_t index, int channels, bool wide) {
    Samples pixel = {{0}};
    for (int c = 0; c < channels; c++)
        pixel.at[c] = get_sample(pixels, index * channels + c, wide);
    return pixel;
}

SHARED_FN void store_pixel(void *pixels, int64_t index, int channels, bool wide, Samples pixel) {
    for (int c = 0; c < channels; c++)
        put_sample(pixels, index * channels + c, wide, pixel.at[c]);
}

/* These call an ALWAYS_INLINE function with the layout of `shape` as its last argument, compiled once for each
 * depth and each count of channels: the one given, either of two, or any. */
#define WITH_DEPTH(shape, count, function, ...)                                                                \
    ((shape)->type == SAMPLE_U16 ? function(__VA_ARGS__, fixed_layout(layout_of(shape), count, true))          \
                                 : function(__VA_ARGS__, fixed_layout(layout_of(shape), count, false)))
#define WITH_EITHER_LAYOUT(shape, count, other, ...)                                                           \
    ((shape)->channels == (count) ? WITH_DEPTH(shape, count, __VA_ARGS__)                                      \
                                  : WITH_DEPTH(shape, other, __VA_ARGS__))
#define WITH_ANY_LAYOUT(shape, ...)                                                                            \
    ((shape)->channels < 3 ? WITH_EITHER_LAYOUT(shape, 1, 2, __VA_ARGS__)                                      \
                           : WITH_EITHER_LAYOUT(shape, 3, 4, __VA_ARGS__))
