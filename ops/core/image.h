/* An image is one flat, row-major, interleaved buffer in the host's byte order. This describes it. */
#pragma once

#include "ops/core/error.h"
#include "ops/core/numbers.h"

enum { MAX_CHANNELS = 4, MAX_PIXEL_BYTES = 16, MAX_MAXVAL = 65535 };

/* Kernels keep a row number and a position within a row in 32 bits. */
#define MAX_SIDE INT64_C(2147483647)
#define MAX_ROW_BYTES (INT64_C(1) << 30)
#define DEFAULT_MAX_PIXELS (INT64_C(1) << 34)

typedef enum { SAMPLE_U8, SAMPLE_U16, SAMPLE_I32, SAMPLE_I64, SAMPLE_F32 } SampleType;

typedef struct {
    int64_t width, height;
    int channels; /* gray or RGB, and with 2 or 4 one more, which is alpha unless `last_is_data` */
    SampleType type;
    uint32_t maxval;     /* for 8- and 16-bit samples; see also holds_int16() */
    bool is_list;        /* a one-dimensional array, held as one column; it may be empty */
    const char *columns; /* for a list of records, `width` numbers each: their names, as a CSV header */
    bool last_is_data;   /* the second or fourth channel is a plain band, such as infrared */
} Shape;

typedef struct {
    int64_t first, end;
} RowRange;

SHARED_FN int64_t row_count(RowRange rows) {
    return rows.end - rows.first;
}

SHARED_FN int sample_bytes(SampleType type) {
    return type == SAMPLE_U8 ? 1 : type == SAMPLE_U16 ? 2 : type == SAMPLE_I64 ? 8 : 4;
}

SHARED_FN int pixel_bytes(const Shape *shape) {
    return shape->channels * sample_bytes(shape->type);
}

SHARED_FN int64_t row_samples(const Shape *shape) {
    return shape->width * shape->channels;
}

SHARED_FN int64_t row_bytes(const Shape *shape) {
    return shape->width * pixel_bytes(shape);
}

SHARED_FN int64_t rows_bytes(const Shape *shape, RowRange rows) {
    return row_bytes(shape) * row_count(rows);
}

SHARED_FN int64_t image_bytes(const Shape *shape) {
    return row_bytes(shape) * shape->height;
}

SHARED_FN RowRange all_rows(const Shape *shape) {
    RowRange rows = {0, shape->height};
    return rows;
}

/* With `radius` more on either side, as far as the image has them. */
SHARED_FN RowRange rows_around(const Shape *shape, RowRange rows, int64_t radius) {
    RowRange around = {max64(rows.first - radius, 0), min64(rows.end + radius, shape->height)};
    return around;
}

SHARED_FN bool has_extra_channel(const Shape *shape) {
    return shape->channels % 2 == 0;
}

SHARED_FN bool has_alpha(const Shape *shape) {
    return has_extra_channel(shape) && !shape->last_is_data;
}

SHARED_FN bool has_data_channel(const Shape *shape) {
    return has_extra_channel(shape) && shape->last_is_data;
}

SHARED_FN int color_channels(const Shape *shape) {
    return shape->channels >= 3 ? 3 : 1;
}

/* False for arrays, which only the array ops take. */
SHARED_FN bool is_picture(const Shape *shape) {
    return shape->type <= SAMPLE_U16 && !shape->is_list;
}

SHARED_FN bool is_black_and_white(const Shape *shape) {
    return is_picture(shape) && shape->channels == 1 && shape->maxval == 1;
}

/* Signed 16-bit samples are held as int32 with a maxval of INT16_MAX, so that no kernel needs a type for them.
 * They are narrowed again when they are written, so an op keeps them in that range or clears the maxval. */
SHARED_FN bool holds_int16(const Shape *shape) {
    return shape->type == SAMPLE_I32 && shape->maxval == INT16_MAX;
}

/* Sample `index` of a buffer of 8-bit or, if `wide`, 16-bit samples. */
SHARED_FN uint32_t get_sample(const void *samples, int64_t index, bool wide) {
    return wide ? ((const uint16_t *)samples)[index] : ((const uint8_t *)samples)[index];
}

SHARED_FN void put_sample(void *samples, int64_t index, bool wide, uint32_t value) {
    if (wide)
        ((uint16_t *)samples)[index] = (uint16_t)value;
    else
        ((uint8_t *)samples)[index] = (uint8_t)value;
}

SHARED_FN uint32_t rescale_sample(uint32_t value, uint32_t old_maxval, uint32_t new_maxval) {
    return (value * new_maxval + old_maxval / 2) / old_maxval;
}

/* A picture whose sample type is the narrowest that holds `maxval`. */
Shape picture_shape(int64_t width, int64_t height, int channels, uint32_t maxval);

/* A picture of the same size, with the channels, their meaning and the maxval of `layout`. */
Shape with_layout_of(Shape picture, const Shape *layout);

bool same_shape(const Shape *a, const Shape *b);

Shape list_shape(int64_t length, SampleType type, uint32_t maxval);

/* NumPy's name for the type. */
const char *sample_type_name(SampleType type);
/* The same for the samples of an image, which may also be int16. */
const char *shape_type_name(const Shape *shape);

/* Refuses a shape that is empty or past a limit. Sizes of a shape that passes cannot overflow. */
Status shape_check(const Shape *shape, int64_t max_pixels, Error *error);
