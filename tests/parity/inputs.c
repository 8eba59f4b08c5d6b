#include "tests/parity/inputs.h"

#include "cli/bench/noise.h"
#include "ops/core/samples.h"

/* Extremes, primes, and each side of a vector (16, 32, 64 bytes), a tile, and a block's 8 KiB. */
static const int64_t sizes[][2] = {
    {1, 1},   {2, 3},     {5, 1},     {1, 7},    {15, 4},   {16, 16},  {17, 9},    {21, 5},
    {31, 33}, {32, 8},    {33, 31},   {63, 65},  {64, 64},  {65, 63},  {127, 3},   {129, 6},
    {3, 259}, {251, 139}, {256, 128}, {2731, 3}, {8191, 2}, {8193, 2}, {1, 70000}, {70000, 1},
};

enum { PICTURE_LAYOUTS = 2 * MAX_CHANNELS, LAYOUTS = PICTURE_LAYOUTS + 3 };

bool input_shape(int index, Shape *shape) {
    static const uint32_t maxvals[2][5] = {{255, 255, 100, 255, 1}, {65535, 4095, 65535, 256, 40000}};
    int size = index / LAYOUTS, layout = index % LAYOUTS;
    if (size >= (int)COUNT_OF(sizes)) return false;
    if (layout >= PICTURE_LAYOUTS) {
        *shape = (Shape){sizes[size][0], sizes[size][1], size % MAX_CHANNELS + 1,
                         (SampleType)(SAMPLE_I32 + layout - PICTURE_LAYOUTS)};
        if (size % 3 == 0) *shape = list_shape(image_samples(shape), shape->type, 0);
        return true;
    }
    *shape = picture_shape(sizes[size][0], sizes[size][1], layout / 2 + 1,
                           maxvals[layout % 2][(size + layout / 2) % 5]);
    return true;
}

/* Adds zeros, keeps the sums of int64 in range, and gives some float arrays every kind of bit pattern. */
static void vary_numbers(int index, const Shape *shape, void *numbers) {
    uint64_t seed = (uint64_t)index;
    for (int64_t i = 0; i < image_samples(shape); i++) {
        uint64_t random = next_random(&seed), bits = sample_bits(numbers, i, shape->type);
        if (shape->type == SAMPLE_I64) bits = (uint64_t)((int64_t)bits >> 20);
        if (shape->type == SAMPLE_F32) bits = index % 2 ? random >> 32 : bits ^ (random & 0x83000000);
        if (random % 3 == 0) bits = shape->type == SAMPLE_F32 ? random & 0x80000000 : 0;
        put_sample_bits(numbers, i, shape->type, bits);
    }
}

void input_pixels(int index, const Shape *shape, uint8_t *pixels) {
    enum { ALL_WHITE = 3, TWO_LEVELS = 5, KINDS = 13 };
    fill_noise(shape, (uint64_t)index, pixels);
    if (!is_picture(shape)) {
        vary_numbers(index, shape, pixels);
        return;
    }
    bool wide = shape->type == SAMPLE_U16;
    int kind = index % KINDS;
    if (kind != ALL_WHITE && kind != TWO_LEVELS) return;
    for (int64_t i = 0; i < row_samples(shape) * shape->height; i++)
        put_sample(pixels, i, wide, kind == ALL_WHITE || get_sample(pixels, i, wide) % 2 ? shape->maxval : 0);
}
