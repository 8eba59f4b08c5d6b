#include "formats/palette/reduce.h"

#include <stdlib.h>
#include <string.h>

Status keep_few_colors(const Shape *shape, uint8_t *pixels, int max_colors, PaletteMethod method,
                       int *palette_size, Error *error) {
    int64_t count = shape->width * shape->height;
    uint8_t *indices = malloc((size_t)count);
    if (!indices) return FAIL_MEMORY(error);
    Palette palette = {0};
    Status status = quantize(shape, pixels, max_colors, method, &palette, indices, error);
    int channels = shape->channels;
    for (int i = 0; channels == 2 && i < palette.count; i++)
        palette.colors[i][1] = palette.colors[i][3];
    for (int64_t i = 0; i < count && status == STATUS_OK; i++)
        memcpy(pixels + i * channels, palette.colors[indices[i]], (size_t)channels);
    *palette_size = palette.count;
    free(indices);
    return status;
}

Status count_colors(const Shape *shape, const uint8_t *pixels, int64_t *count, Error *error) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    int64_t total = shape->width * shape->height;
    int size = pixel_bytes(shape), bits = 1;
    while (INT64_C(1) << (bits - 1) < total && bits <= 8 * size)
        bits++;
    /* An open hash table, which is at most half full. Zero marks a free slot, so that pixel is counted apart.
     */
    uint64_t *slots = calloc((size_t)1 << bits, sizeof *slots);
    if (!slots) return FAIL_MEMORY(error);
    bool has_zero = false;
    *count = 0;
    for (int64_t i = 0; i < total; i++) {
        uint64_t pixel = 0;
        memcpy(&pixel, pixels + i * size, (size_t)size);
        uint64_t slot = pixel * golden_ratio >> (64 - bits);
        while (slots[slot] && slots[slot] != pixel)
            slot = (slot + 1) & ((UINT64_C(1) << bits) - 1);
        has_zero |= pixel == 0;
        *count += slots[slot] != pixel;
        slots[slot] = pixel ? pixel : slots[slot];
    }
    *count += has_zero;
    free(slots);
    return STATUS_OK;
}
