#include "formats/png/png_reduce.h"

void png_drop_idle_channels(Shape *shape, uint8_t *pixels, bool may_be_gray) {
    bool wide = shape->type == SAMPLE_U16, is_opaque = has_alpha(shape),
         is_gray = may_be_gray && color_channels(shape) == 3;
    int64_t count = row_samples(shape) * shape->height, old = shape->channels;
    for (int64_t i = 0; i < count && (is_opaque || is_gray); i += old) {
        uint32_t first = get_sample(pixels, i, wide);
        is_opaque = is_opaque && get_sample(pixels, i + old - 1, wide) == shape->maxval;
        is_gray =
            is_gray && get_sample(pixels, i + 1, wide) == first && get_sample(pixels, i + 2, wide) == first;
    }
    int colors = is_gray ? 1 : color_channels(shape);
    shape->channels = colors + (has_extra_channel(shape) && !is_opaque);
    for (int64_t from = 0, to = 0; from < count && shape->channels < old; from += old)
        for (int c = 0; c < shape->channels; c++)
            put_sample(pixels, to++, wide, get_sample(pixels, from + (c < colors ? c : old - 1), wide));
}

int png_index_bits(const Palette *palette) {
    int bits = 1;
    while (1 << bits < palette->count)
        bits *= 2;
    return bits;
}
