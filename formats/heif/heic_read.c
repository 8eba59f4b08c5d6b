/* Each top-level image, the primary one first; thumbnails, depth maps and gain maps are not among them. libheif
 * crops, turns and mirrors an image as its container says, and the orientation in its EXIF data only repeats
 * that. */
#include <stdlib.h>
#include <string.h>

#include "formats/heif/color_codes.h"
#include "formats/heif/heic_library.h"
#include "formats/heif/heif.h"
#include "formats/heif/heif_boxes.h"

typedef struct {
    CanvasDecoder canvas;
    struct heif_context *file;
    heif_item_id *ids; /* of the images, in the order in which they are read */
    int count;
    struct heif_image_handle *handle; /* of the current image */
    struct heif_image *image;         /* its pixels, once they are drawn */
} HeicDecoder;

static bool recognise(Input *input) {
    return heif_has_brand(input, "heicheixheimheismif1");
}

static Status check(const HeicDecoder *decoder, struct heif_error result, Error *error) {
    if (result.code == heif_error_Ok) return STATUS_OK;
    if (result.subcode == heif_suberror_End_of_data)
        return input_truncated(decoder->canvas.base.input, "the HEIC data", error);
    if (result.subcode == heif_suberror_Security_limit_exceeded)
        return FAIL(error, "it exceeds a limit for HEIC (%s)", result.message);
    if (result.subcode == heif_suberror_Unsupported_codec || result.code == heif_error_Plugin_loading_error)
        return FAIL(error,
                    "libheif has no decoder for it; for HEIC, install the package libheif-plugin-libde265");
    if (result.code == heif_error_Memory_allocation_error) return FAIL_MEMORY(error);
    return FAIL(error, "%s HEIC: %s", result.code == heif_error_Unsupported_feature ? "unsupported" : "damaged",
                result.message);
}

static Status read_block(HeicDecoder *decoder, heif_item_id id, Error *error) {
    Metadata *metadata = &decoder->canvas.base.metadata;
    bool is_exif = strcmp(libheif.heif_image_handle_get_metadata_type(decoder->handle, id), "Exif") == 0;
    bool is_xmp = strcmp(libheif.heif_image_handle_get_metadata_content_type(decoder->handle, id),
                         "application/rdf+xml") == 0;
    size_t size = libheif.heif_image_handle_get_metadata_size(decoder->handle, id);
    if (size == 0 || !(is_exif || (is_xmp && !metadata->xmp.size))) return STATUS_OK;
    uint8_t *block = malloc(size);
    if (!block) return FAIL_MEMORY(error);
    Status status = check(decoder, libheif.heif_image_handle_get_metadata(decoder->handle, id, block), error);
    if (status == STATUS_OK && is_exif) canvas_take_exif(metadata, block, size);
    if (status == STATUS_OK && !is_exif) bytes_append(&metadata->xmp, block, size);
    free(block);
    return status;
}

static Status read_metadata(HeicDecoder *decoder, Error *error) {
    Decoder *base = &decoder->canvas.base;
    heif_item_id blocks[16];
    int count = libheif.heif_image_handle_get_list_of_metadata_block_IDs(decoder->handle, NULL, blocks,
                                                                         COUNT_OF(blocks));
    for (int i = 0; i < count; i++)
        TRY(read_block(decoder, blocks[i], error));
    base->metadata.orientation = 0;
    size_t size = libheif.heif_image_handle_get_raw_color_profile_size(decoder->handle);
    if (size && bytes_extend(&base->metadata.icc, size))
        TRY(check(decoder,
                  libheif.heif_image_handle_get_raw_color_profile(decoder->handle, base->metadata.icc.data),
                  error));
    struct heif_color_profile_nclx *codes = NULL;
    if (libheif.heif_image_handle_get_nclx_color_profile(decoder->handle, &codes).code != heif_error_Ok)
        return STATUS_OK;
    Status status =
        take_color_codes(base, (int)codes->color_primaries, (int)codes->transfer_characteristics, error);
    libheif.heif_nclx_color_profile_free(codes);
    return status;
}

static void unpremultiply(const Shape *shape, uint8_t *pixels, int64_t stride) {
    bool wide = shape->type == SAMPLE_U16;
    for (int64_t y = 0; y < shape->height; y++, pixels += stride) {
        for (int64_t i = 0; i < row_samples(shape); i++) {
            uint32_t alpha = get_sample(pixels, i | 3, wide), value = get_sample(pixels, i, wide);
            if (i % 4 != 3 && alpha)
                put_sample(pixels, i, wide,
                           rescale_sample(value < alpha ? value : alpha, alpha, shape->maxval));
        }
    }
}

static enum heif_chroma layout_of(const Shape *shape) {
    if (shape->type == SAMPLE_U8)
        return has_alpha(shape) ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    if (HOST_IS_BIG_ENDIAN)
        return has_alpha(shape) ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE;
    return has_alpha(shape) ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
}

static Status draw(CanvasDecoder *canvas, Error *error) {
    enum { ROOM_FOR_TILES = 1024, LIBRARY_MAX_SIDE = 32768 };
    HeicDecoder *decoder = (HeicDecoder *)canvas;
    const Shape *shape = &canvas->base.rows.shape;
    /* A grid of tiles has a size of its own, which must not get round the limits. */
    libheif.heif_context_set_maximum_image_size_limit(
        decoder->file, (int)min64(2 * max64(shape->width, shape->height) + ROOM_FOR_TILES, LIBRARY_MAX_SIDE));
    TRY(check(decoder,
              libheif.heif_decode_image(decoder->handle, &decoder->image, heif_colorspace_RGB, layout_of(shape),
                                        NULL),
              error));
    int stride = 0;
    uint8_t *pixels = libheif.heif_image_get_plane(decoder->image, heif_channel_interleaved, &stride);
    if (!pixels || stride < row_bytes(shape) ||
        libheif.heif_image_get_width(decoder->image, heif_channel_interleaved) != shape->width ||
        libheif.heif_image_get_height(decoder->image, heif_channel_interleaved) != shape->height)
        return FAIL(error, "damaged HEIC: its pixels are not of the size that its header gives");
    if (has_alpha(shape) && libheif.heif_image_handle_is_premultiplied_alpha(decoder->handle))
        unpremultiply(shape, pixels, stride);
    canvas->pixels = pixels;
    canvas->stride = stride;
    canvas->channels = shape->channels;
    return STATUS_OK;
}

static Status open_file(HeicDecoder *decoder, Error *error) {
    FileView file;
    TRY(heif_view_file(&decoder->canvas, "the HEIC data", &file, error));
    TRY(library_load(&heif_library, error));
    if (!(decoder->file = libheif.heif_context_alloc())) return FAIL_MEMORY(error);
    libheif.heif_context_set_max_decoding_threads(decoder->file, decoder->canvas.base.limits.threads);
    TRY(check(
        decoder,
        libheif.heif_context_read_from_memory_without_copy(decoder->file, file.data, (size_t)file.size, NULL),
        error));
    int listed = libheif.heif_context_get_number_of_top_level_images(decoder->file);
    heif_item_id *ids = decoder->ids = calloc((size_t)listed + 1, sizeof *ids);
    if (!ids) return FAIL_MEMORY(error);
    TRY(check(decoder, libheif.heif_context_get_primary_image_ID(decoder->file, &ids[decoder->count++]),
              error));
    libheif.heif_context_get_list_of_top_level_image_IDs(decoder->file, ids + 1, listed);
    for (int i = 1; i <= listed; i++)
        if (ids[i] != ids[0]) ids[decoder->count++] = ids[i];
    return STATUS_OK;
}

static void release_image(HeicDecoder *decoder) {
    if (decoder->image) libheif.heif_image_release(decoder->image);
    if (decoder->handle) libheif.heif_image_handle_release(decoder->handle);
    decoder->image = NULL;
    decoder->handle = NULL;
}

static Status open_image(Decoder *base, Error *error) {
    HeicDecoder *decoder = (HeicDecoder *)base;
    if (!decoder->file) TRY(open_file(decoder, error));
    release_image(decoder);
    TRY(check(decoder,
              libheif.heif_context_get_image_handle(decoder->file, decoder->ids[base->images_found - 1],
                                                    &decoder->handle),
              error));
    int bits = libheif.heif_image_handle_get_luma_bits_per_pixel(decoder->handle);
    if (bits < 8 || bits > 16) return FAIL(error, "damaged HEIC: it has no valid bit depth");
    Shape shape =
        picture_shape(libheif.heif_image_handle_get_width(decoder->handle),
                      libheif.heif_image_handle_get_height(decoder->handle),
                      libheif.heif_image_handle_has_alpha_channel(decoder->handle) ? 4 : 3, (1U << bits) - 1);
    TRY(decoder_set_compressed_shape(base, shape, error));
    canvas_draw_later(&decoder->canvas, draw, 3);
    return read_metadata(decoder, error);
}

static Status advance(Decoder *base, bool *found, Error *error) {
    *found = base->images_found < ((HeicDecoder *)base)->count;
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    HeicDecoder *decoder = (HeicDecoder *)base;
    release_image(decoder);
    if (decoder->file) libheif.heif_context_free(decoder->file);
    free(decoder->ids);
}

const ReadFormat heic_reader = {
    .name = "heic",
    .state_size = sizeof(HeicDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
