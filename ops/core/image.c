#include "ops/core/image.h"

#include <inttypes.h>

Shape picture_shape(int64_t width, int64_t height, int channels, uint32_t maxval) {
    return (Shape){.width = width,
                   .height = height,
                   .channels = channels,
                   .type = maxval > 255 ? SAMPLE_U16 : SAMPLE_U8,
                   .maxval = maxval};
}

Shape with_layout_of(Shape picture, const Shape *layout) {
    Shape changed = picture_shape(picture.width, picture.height, layout->channels, layout->maxval);
    changed.last_is_data = has_data_channel(layout);
    return changed;
}

bool same_shape(const Shape *a, const Shape *b) {
    return a->width == b->width && a->height == b->height && a->channels == b->channels && a->type == b->type &&
           a->maxval == b->maxval && a->is_list == b->is_list && has_alpha(a) == has_alpha(b);
}

Shape list_shape(int64_t length, SampleType type, uint32_t maxval) {
    return (Shape){
        .width = 1, .height = length, .channels = 1, .type = type, .maxval = maxval, .is_list = true};
}

const char *sample_type_name(SampleType type) {
    static const char *const names[] = {"uint8", "uint16", "int32", "int64", "float32"};
    return names[type];
}

const char *shape_type_name(const Shape *shape) {
    return holds_int16(shape) ? "int16" : sample_type_name(shape->type);
}

Status shape_check(const Shape *shape, int64_t max_pixels, Error *error) {
    int64_t width = shape->width, height = shape->height;
    if (shape->is_list) {
        if (height <= max_pixels) return STATUS_OK;
        return FAIL(error, "%" PRId64 " numbers exceed the limit of %" PRId64 "; raise it with --max-pixels",
                    height, max_pixels);
    }
    if (width < 1 || height < 1)
        return FAIL(error, "an image of %" PRId64 "x%" PRId64 " is empty: width and height must be above zero",
                    width, height);
    if (width > max_pixels / height)
        return FAIL(error,
                    "%" PRId64 "x%" PRId64 " exceeds the limit of %" PRId64
                    " pixels; raise it with --max-pixels",
                    width, height, max_pixels);
    if (height > MAX_SIDE || width > MAX_ROW_BYTES / pixel_bytes(shape))
        return FAIL(error, "%" PRId64 "x%" PRId64 " exceeds the limit of 1 GiB a row and %" PRId64 " rows",
                    width, height, MAX_SIDE);
    return STATUS_OK;
}
