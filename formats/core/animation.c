#include "formats/core/animation.h"

#include <inttypes.h>
#include <string.h>

FrameTiming frame_timing(const Encoder *encoder, const AnimationParams *params) {
    FrameTiming own = encoder->metadata.timing;
    if (!own.is_known) own = (FrameTiming){.delay_ms = 100};
    return (FrameTiming){
        .is_known = true,
        .delay_ms = (int)min64(params->delay_ms == NOT_GIVEN ? own.delay_ms : params->delay_ms, MAX_DELAY_MS),
        .plays = (int)min64(params->plays == NOT_GIVEN ? own.plays : params->plays, MAX_PLAYS)};
}

Status check_frame_size(const Encoder *encoder, Size *first, Error *error) {
    const Shape *shape = &encoder->shape;
    if (encoder->images_begun == 1) *first = (Size){shape->width, shape->height};
    if (shape->width == first->width && shape->height == first->height) return STATUS_OK;
    return FAIL(error,
                "the frames of an animation must have one size, but the first is %" PRId64 "x%" PRId64
                " and a later one %" PRId64 "x%" PRId64 "; pad them, or put %%d in the output's name",
                first->width, first->height, shape->width, shape->height);
}

Rectangle changed_area(const Shape *shape, const uint8_t *before, const uint8_t *after) {
    int64_t stride = row_bytes(shape), left = stride, right = 0, top = shape->height, bottom = 0;
    for (int64_t y = 0; y < shape->height; y++, before += stride, after += stride) {
        if (memcmp(before, after, (size_t)stride) == 0) continue;
        int64_t first = 0, last = stride - 1;
        while (before[first] == after[first])
            first++;
        while (before[last] == after[last])
            last--;
        left = min64(left, first), right = max64(right, last);
        top = min64(top, y), bottom = y;
    }
    if (top > bottom) return (Rectangle){{1, 1}};
    left /= pixel_bytes(shape), right /= pixel_bytes(shape);
    return (Rectangle){{right - left + 1, bottom - top + 1}, {left, top}};
}
