#include "formats/gif/gif_frame.h"

#include <stdlib.h>
#include <string.h>

#include "formats/gif/gif_strings.h"

enum { ALPHA = 3, HALF_OPAQUE = 128 };

void make_opaque_or_clear(const Shape *shape, uint8_t *pixels) {
    for (uint8_t *end = pixels + image_bytes(shape); pixels < end; pixels += 4) {
        if (pixels[ALPHA] < HALF_OPAQUE)
            memset(pixels, 0, 4);
        else
            pixels[ALPHA] = 255;
    }
}

/* As quantize(), but exactly the clear pixels get a clear colour, which is the first. The library is free to
 * trade a little alpha for colour, and GIF cannot. */
static Status quantize_for_gif(const Shape *shape, const uint8_t *pixels, int colors, PaletteMethod method,
                               Palette *palette, uint8_t *indices, Error *error) {
    TRY(quantize(shape, pixels, colors, method, palette, indices, error));
    int64_t count = shape->width * shape->height;
    for (int64_t i = 0; i < count && palette->colors[0][ALPHA] == 0; i++)
        indices[i] = pixels[4 * i + ALPHA] ? (uint8_t)max64(indices[i], 1) : 0;
    for (int i = 1; i < palette->count; i++)
        palette->colors[i][ALPHA] = 255;
    if (!method.no_dither) lengthen_strings(pixels, count, palette, indices);
    return STATUS_OK;
}

Status reduce_colors(const Shape *shape, uint8_t *pixels, int colors, PaletteMethod method, Error *error) {
    int64_t count = shape->width * shape->height;
    uint8_t *indices = malloc((size_t)count);
    if (!indices) return FAIL_MEMORY(error);
    Palette palette;
    Status status = quantize_for_gif(shape, pixels, colors, method, &palette, indices, error);
    for (int64_t i = 0; i < count && status == STATUS_OK; i++)
        memcpy(pixels + 4 * i, palette.colors[indices[i]], ALPHA);
    free(indices);
    return status;
}

bool needs_wipe(const Shape *shape, const uint8_t *pixels, const uint8_t *next) {
    for (int64_t i = ALPHA, size = image_bytes(shape); i < size; i += 4)
        if (pixels[i] && !next[i]) return true;
    return false;
}

/* Copies the area, with the pixels that `screen` already shows made clear. */
static void cut_out(const Shape *shape, const uint8_t *screen, const uint8_t *pixels, Rectangle area,
                    uint8_t *to) {
    for (int64_t y = area.at.y; y < area.at.y + area.size.height; y++) {
        for (int64_t x = area.at.x; x < area.at.x + area.size.width; x++, to += 4) {
            int64_t at = 4 * (y * shape->width + x);
            memcpy(to, pixels + at, 4);
            if (screen && memcmp(screen + at, to, 4) == 0) memset(to, 0, 4);
        }
    }
}

static Status choose_palette(const Shape *shape, const uint8_t *screen, const uint8_t *pixels,
                             PaletteMethod method, uint8_t *scratch, GifFrame *frame, Error *error) {
    Shape part = picture_shape(frame->area.size.width, frame->area.size.height, 4, 255);
    cut_out(shape, screen, pixels, frame->area, scratch);
    if (find_exact_palette(&part, scratch, MAX_PALETTE_COLORS, &frame->palette, frame->indices))
        return STATUS_OK;
    /* Clear takes a place in the palette, and may be the one colour too many. */
    cut_out(shape, NULL, pixels, frame->area, scratch);
    if (find_exact_palette(&part, scratch, MAX_PALETTE_COLORS, &frame->palette, frame->indices))
        return STATUS_OK;
    cut_out(shape, screen, pixels, frame->area, scratch);
    return quantize_for_gif(&part, scratch, MAX_PALETTE_COLORS, method, &frame->palette, frame->indices, error);
}

Status make_frame(const Shape *shape, const uint8_t *screen, const uint8_t *pixels, PaletteMethod method,
                  GifFrame *frame, Error *error) {
    size_t count = (size_t)(frame->area.size.width * frame->area.size.height);
    uint8_t *scratch = calloc(count, 4);
    frame->indices = malloc(count);
    Status status = scratch && frame->indices
                        ? choose_palette(shape, screen, pixels, method, scratch, frame, error)
                        : FAIL_MEMORY(error);
    free(scratch);
    frame->clear_index = frame->palette.colors[0][ALPHA] == 0 ? 0 : -1;
    return status;
}
