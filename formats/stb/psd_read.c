/* The merged picture of a Photoshop file. stb takes only RGB, and mishandles alpha, so it
 * decodes one plane at a time. */
#include <stdlib.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/stb/stb.h"

enum {
    HEADER_SIZE = 26,
    CHANNELS_AT = 12,
    DEPTH_AT = 22,
    MODE_AT = 24,
    MODE_GRAY = 1,
    MODE_RGB = 3,
    MAX_PLANES = 56
};

typedef struct {
    Decoder base;
    FileView file;
    bool rle;
    int64_t counts_at; /* of the compressed rows' sizes */
    int64_t plane_at[MAX_PLANES + 1];
} PsdDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "8BPS", 4);
}

static int64_t field(FileView file, int64_t offset, int size) {
    return number_in(file, offset, size, true);
}

/* As the red of an RGBA image. */
static Status decode_plane(const PsdDecoder *decoder, int plane, uint8_t **rgba, Error *error) {
    Shape shape = decoder->base.rows.shape;
    shape.channels = 4;
    const uint8_t *data = decoder->file.data;
    uint8_t header[HEADER_SIZE + 14] = {0}; /* with three empty sections and the compression */
    memcpy(header, data, HEADER_SIZE);
    store_number(header + CHANNELS_AT, 2, true, 1);
    store_number(header + MODE_AT, 2, true, MODE_RGB);
    header[sizeof header - 1] = decoder->rle;
    Bytes file = {0};
    bytes_append(&file, header, sizeof header);
    if (decoder->rle)
        bytes_append(&file, data + decoder->counts_at + 2 * plane * shape.height, (size_t)(2 * shape.height));
    bytes_append(&file, data + decoder->plane_at[plane],
                 (size_t)(decoder->plane_at[plane + 1] - decoder->plane_at[plane]));
    return stb_decode_built(&file, &shape, rgba, error);
}

static int64_t after_sections(FileView file, int count) {
    int64_t at = HEADER_SIZE;
    while (count-- > 0)
        at += 4 + field(file, at, 4);
    return at;
}

static bool colors_repeat_a_layer(const PsdDecoder *decoder) {
    FileView file = decoder->file;
    int64_t layers = after_sections(file, 2);
    if (abs((int16_t)field(file, layers + 8, 2)) != 1) return false;
    for (int c = 0; c < color_channels(&decoder->base.rows.shape); c++)
        if (!memmem(file.data + layers, (size_t)(after_sections(file, 3) - layers),
                    file.data + decoder->plane_at[c],
                    (size_t)(decoder->plane_at[c + 1] - decoder->plane_at[c])))
            return false;
    return true;
}

/* Photoshop stores a transparent picture as it looks on white, and ImageMagick stores it as it is. Then the
 * picture is a copy of its only layer, or is somewhere darker than the white that would show through. */
static bool is_on_white(const PsdDecoder *decoder) {
    const Shape *shape = &decoder->base.rows.shape;
    const uint8_t *pixels = decoder->base.whole;
    bool wide = shape->type == SAMPLE_U16;
    uint32_t rounding = shape->maxval / 100;
    for (int64_t i = 0; i < row_samples(shape) * shape->height; i += shape->channels) {
        uint32_t white = shape->maxval - get_sample(pixels, i + shape->channels - 1, wide);
        for (int c = 0; c < shape->channels - 1 && white < shape->maxval; c++)
            if (get_sample(pixels, i + c, wide) + rounding < white) return false;
    }
    return !colors_repeat_a_layer(decoder);
}

static void remove_white(const Shape *shape, uint8_t *pixels) {
    bool wide = shape->type == SAMPLE_U16;
    for (int64_t i = 0; i < row_samples(shape) * shape->height; i += shape->channels) {
        uint32_t alpha = get_sample(pixels, i + shape->channels - 1, wide), white = shape->maxval - alpha;
        for (int c = 0; c < shape->channels - 1 && alpha > 0; c++) {
            uint32_t share = (uint32_t)max64((int64_t)get_sample(pixels, i + c, wide) - white, 0);
            put_sample(pixels, i + c, wide, rescale_sample(share, alpha, shape->maxval));
        }
    }
}

static Status decode(Decoder *base, Error *error) {
    const Shape *shape = &base->rows.shape;
    bool wide = shape->type == SAMPLE_U16;
    TRY(decoder_allocate_whole(base, error));
    for (int c = 0; c < shape->channels; c++) {
        uint8_t *rgba = NULL;
        TRY(decode_plane((PsdDecoder *)base, c, &rgba, error));
        for (int64_t i = 0; i < shape->width * shape->height; i++)
            put_sample(base->whole, i * shape->channels + c, wide, get_sample(rgba, 4 * i, wide));
        free(rgba);
    }
    if (has_alpha(shape) && is_on_white((PsdDecoder *)base)) remove_white(shape, base->whole);
    return STATUS_OK;
}

/* An extra plane is a saved selection, unless a negative layer count or a 16-bit file's tag says otherwise. */
static bool has_transparency(FileView file) {
    int64_t layers = after_sections(file, 2), end = min64(after_sections(file, 3), file.size);
    if (layers + 10 > end) return false;
    if (field(file, layers + 4, 4) > 0) return field(file, layers + 8, 2) > INT16_MAX;
    return memmem(file.data + layers, (size_t)(end - layers), "8BIMMt16", 8) != NULL;
}

static Status find_planes(PsdDecoder *decoder, int64_t planes, Error *error) {
    FileView file = decoder->file;
    const Shape *shape = &decoder->base.rows.shape;
    int64_t at = after_sections(file, 3);
    int64_t compression = field(file, at, 2);
    decoder->rle = compression == 1;
    if (compression > 1 || (decoder->rle && shape->type == SAMPLE_U16))
        return FAIL(error, "a PSD with ZIP compression, or with 16 bits and RLE, is not read; save it as TIFF");
    decoder->counts_at = at + 2;
    at += 2 + (decoder->rle ? 2 * planes * shape->height : 0);
    for (int64_t plane = 0; plane < planes && at <= file.size; plane++) {
        decoder->plane_at[plane] = at;
        for (int64_t y = 0; y < shape->height; y++)
            at += decoder->rle ? field(file, decoder->counts_at + 2 * (plane * shape->height + y), 2)
                               : shape->width * sample_bytes(shape->type);
    }
    decoder->plane_at[planes] = at;
    return at <= file.size ? STATUS_OK : input_truncated(decoder->base.input, "the PSD data", error);
}

static Status open_image(Decoder *base, Error *error) {
    PsdDecoder *decoder = (PsdDecoder *)base;
    TRY(view_whole_input(base->input, &decoder->file, error));
    FileView file = decoder->file;
    if (file.size < HEADER_SIZE) return input_truncated(base->input, "the PSD header", error);
    int64_t planes = field(file, CHANNELS_AT, 2), depth = field(file, DEPTH_AT, 2),
            mode = field(file, MODE_AT, 2);
    int colors = mode == MODE_RGB ? 3 : 1;
    if (field(file, 4, 2) != 1 || (mode != MODE_GRAY && mode != MODE_RGB) || (depth != 8 && depth != 16))
        return FAIL(error, "only gray and RGB PSD of 8 or 16 bits is read, not CMYK, Lab, indexed, 32-bit or "
                           "PSB; save it as TIFF");
    if (planes < colors || planes > MAX_PLANES)
        return FAIL(error, "damaged PSD: it has %d channels", (int)planes);
    TRY(stb_set_shape(base,
                      picture_shape(field(file, 18, 4), field(file, 14, 4),
                                    colors + (planes > colors && has_transparency(file)),
                                    depth == 8 ? 255 : 65535),
                      error));
    decoder_read_whole(base, decode);
    return find_planes(decoder, planes, error);
}

const ReadFormat psd_reader = {
    .name = "psd", .state_size = sizeof(PsdDecoder), .recognise = recognise, .open_image = open_image};
