/* BMP is stored bottom row first, so the image is gathered before it is written. stb writes RGB and RGBA, and
 * has no palettes. */
#include <stb/stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "formats/io/bit_rows.h"
#include "formats/palette/reduce.h"
#include "formats/stb/bmp_header.h"
#include "formats/stb/stb_write.h"

typedef struct {
    int64_t colors;
    PaletteMethod method;
    bool one_bit, has_srgb_header;
} BmpParams;

static const Option options[] = {
    PALETTE_OPTIONS(BmpParams, "use a palette of at most N colours, unless the image has alpha"),
    ONE_BIT_OPTION(offsetof(BmpParams, one_bit)),
    {"srgb-header", .offset = offsetof(BmpParams, has_srgb_header),
     .help = "write version 5's header, which says that the colours are sRGB"},
    {0},
};

static void format_indexed(const Shape *shape, const Palette *palette, const uint8_t *indices, Bytes *file) {
    BmpHeader header = {shape->width, shape->height,
                        .bits = palette->count <= 2    ? 1
                                : palette->count <= 16 ? 4
                                                       : 8};
    for (int i = 0; i < palette->count; i++)
        for (int c = 0; c < 3; c++)
            header.palette[i][c] = palette->colors[i][2 - c];
    bmp_format_header(&header, file);
    size_t stride = (size_t)bmp_stride(&header);
    for (int64_t y = shape->height - 1; y >= 0; y--) {
        uint8_t *row = bytes_extend(file, stride);
        if (row) pack_row(indices + y * shape->width, shape->width, header.bits, memset(row, 0, stride));
    }
}

/* stb would write gray as RGB, at three times the size, and it would not read back as gray. */
static void format_gray(const Shape *shape, const uint8_t *pixels, Bytes *file) {
    Palette ramp = {.count = (int)shape->maxval + 1};
    for (int i = 0; i < ramp.count; i++)
        memset(ramp.colors[i], i * UINT8_MAX / (int)shape->maxval, 3);
    format_indexed(shape, &ramp, pixels, file);
}

static Status format_few_colors(const GatherEncoder *encoder, Bytes *file, Error *error) {
    const Shape *shape = &encoder->base.shape;
    const BmpParams *params = encoder->base.params;
    uint8_t *indices = malloc((size_t)(shape->width * shape->height));
    if (!indices) return FAIL_MEMORY(error);
    Palette palette = {0};
    Status status =
        quantize(shape, encoder->pixels, (int)params->colors, params->method, &palette, indices, error);
    if (status == STATUS_OK) format_indexed(shape, &palette, indices, file);
    free(indices);
    return status;
}

static Status format_image(GatherEncoder *encoder, Bytes *file, Error *error) {
    const Shape *shape = &encoder->base.shape;
    const BmpParams *params = encoder->base.params;
    if (params->colors && has_extra_channel(shape))
        TRY(keep_few_colors(shape, encoder->pixels, (int)params->colors, params->method, &(int){0}, error));
    else if (params->colors && !is_black_and_white(shape))
        return format_few_colors(encoder, file, error);
    if (shape->channels == 1)
        format_gray(shape, encoder->pixels, file);
    else
        stbi_write_bmp_to_func(stb_append, file, (int)shape->width, (int)shape->height, shape->channels,
                               encoder->pixels);
    return STATUS_OK;
}

static Status write_image(GatherEncoder *encoder, Error *error) {
    const Encoder *base = &encoder->base;
    Bytes file = {0};
    TRY(format_image(encoder, &file, error));
    /* Scripts count on a header that does not vary with the input, so the resolution must be asked for. */
    if (base->choice.dpi > 0 || base->choice.keep) bmp_set_resolution(&file, &base->metadata);
    if (((const BmpParams *)base->params)->has_srgb_header) bmp_widen_header(&file);
    return output_write_and_free(base->output, &file, error);
}

static Status begin_image(Encoder *base, Error *error) {
    return stb_gather_image((GatherEncoder *)base, write_image, error);
}

/* stb would drop the alpha of gray. */
static Shape fit(Shape picture) {
    if (picture.channels == 2) picture.channels = 4;
    return fit_eight_bits(picture);
}

static Shape fit_one_bit(Shape picture) {
    return is_black_and_white(&picture) ? picture : fit(picture);
}

static FitShape choose_fit(const FormatOptions *given) {
    return format_options_have(given, "one-bit") ? fit_one_bit : fit;
}

const WriteFormat bmp_writer = {
    .name = "bmp",
    .state_size = sizeof(GatherEncoder),
    .holds_metadata = KEEP_DPI,
    .max_side = 1 << 24,
    .fit = fit,
    .choose_fit = choose_fit,
    .options = options,
    .params_size = sizeof(BmpParams),
    .begin_image = begin_image,
    .close = gather_close,
};
