#pragma once

#include "ops/core/color.h"
#include "ops/core/samples.h"
#include "ops/engine/method.h"
#include "ops/engine/op.h"

enum { SORT_DEFAULT, SORT_SPLIT, SORT_CUB };

typedef struct {
    int64_t bits; /* how many of each key's lowest bits decide its place; 0 for all */
    Method method;
} SortParams;

extern const Op sort_op;

/* Numbers to sort stably by some bits of their ranks. `in` is left as it is. */
typedef struct {
    const void *in;
    void *out;
    int64_t count;
    SampleType type;
    int first_bit, end_bit;
} Keys;

/* An unsigned number that orders samples as NumPy does: the two zeros of a float are equal and NaN is last. */
SHARED_FN uint64_t sort_rank(uint64_t bits, SampleType type) {
    const uint32_t sign = 0x80000000, negative_nans = 0x7fffff;
    if (type == SAMPLE_I64) return bits ^ UINT64_C(1) << 63;
    if (type == SAMPLE_I32) return bits ^ sign;
    if (type != SAMPLE_F32) return bits;
    return (uint32_t)((bits > sign ? ~bits : bits | sign) - negative_nans);
}

/* Pixels of several samples sort as tags: the gray value above the pixel's index. */
enum { TAG_INDEX_BITS = 40 };

SHARED_FN bool sorts_by_tags(const Shape *shape) {
    return is_picture(shape) && shape->channels > 1;
}

SHARED_FN uint64_t pixel_tag(const void *pixels, int64_t index, const Shape *shape) {
    bool wide = shape->type == SAMPLE_U16;
    int64_t at = index * shape->channels;
    uint64_t gray = get_sample(pixels, at, wide);
    if (shape->channels >= 3)
        gray = gray_value((uint32_t)gray, get_sample(pixels, at + 1, wide), get_sample(pixels, at + 2, wide),
                          wide);
    return gray << TAG_INDEX_BITS | (uint64_t)index;
}

SHARED_FN void copy_tagged_pixel(const void *in, uint64_t tag, void *out, int64_t index, const Shape *shape) {
    bool wide = shape->type == SAMPLE_U16;
    int64_t from = (int64_t)(tag % (UINT64_C(1) << TAG_INDEX_BITS)) * shape->channels;
    for (int c = 0; c < shape->channels; c++)
        put_sample(out, index * shape->channels + c, wide, get_sample(in, from + c, wide));
}

static inline int key_bits(const Stage *stage) {
    int64_t given = ((const SortParams *)stage->params)->bits, all = INT64_C(8) * sample_bytes(stage->in.type);
    return (int)(given ? min64(given, all) : all);
}

/* Counting rebuilds the samples from their keys, so it needs keys that are whole samples with few values. */
static inline bool can_sort_by_counting(const Stage *stage) {
    return stage->in.type <= SAMPLE_U16 && key_bits(stage) == 8 * sample_bytes(stage->in.type);
}

/* `tags` has room for two of them for each pixel: unsorted, then sorted. */
static inline Keys keys_of(const Band *band, uint64_t *tags) {
    const Shape *shape = &band->stage->in;
    int bits = key_bits(band->stage);
    int64_t pixels = band_out_pixels(band);
    Keys keys = {band->in, band->out, band_in_samples(band), shape->type, 0, bits};
    if (!tags) return keys;
    Keys tagged = {tags, tags + pixels, pixels, SAMPLE_I64, TAG_INDEX_BITS, TAG_INDEX_BITS + bits};
    return tagged;
}
