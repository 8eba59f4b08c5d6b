#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/heif/avif_library.h"
#include "formats/heif/color_codes.h"
#include "formats/heif/heif.h"
#include "formats/heif/heif_boxes.h"

typedef struct {
    CanvasDecoder canvas;
    avifDecoder *avif;
    Shape stored;      /* before it is cropped, and in colour even if the image is gray */
    avifCropRect crop; /* the part that is the image */
} AvifDecoder;

static bool recognise(Input *input) {
    return heif_has_brand(input, "avifavis");
}

static Status check(const AvifDecoder *decoder, avifResult result, Error *error) {
    if (result == AVIF_RESULT_OK) return STATUS_OK;
    if (result == AVIF_RESULT_TRUNCATED_DATA)
        return input_truncated(decoder->canvas.base.input, "the AVIF data", error);
    if (result == AVIF_RESULT_OUT_OF_MEMORY) return FAIL_MEMORY(error);
    if (result == AVIF_RESULT_NO_CODEC_AVAILABLE) return FAIL(error, "libavif was built without a decoder");
    const char *message = avif_message(result, &decoder->avif->diag);
    if (strstr(message, "too large"))
        return FAIL(error, "it exceeds the limit for AVIF, 268 million pixels (%s)", message);
    return FAIL(error, "damaged AVIF: %s", message);
}

/* The EXIF orientation that equals the container's turn and mirror, which viewers obey in place of EXIF's. */
static int orientation_of(const avifImage *image) {
    static const int by_turns_and_mirror[4][3] = {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}};
#if AVIF_VERSION_MAJOR >= 1
    bool left_to_right = image->imir.axis;
#else
    bool left_to_right = image->imir.mode;
#endif
    return by_turns_and_mirror[image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle % 4 : 0]
                              [image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + left_to_right : 0];
}

static Status read_timing(const AvifDecoder *decoder, FrameTiming *timing, Error *error) {
    avifImageTiming frame;
    TRY(check(decoder,
              libavif.avifDecoderNthImageTiming(decoder->avif, (uint32_t)decoder->canvas.base.images_found - 1,
                                                &frame),
              error));
    *timing = (FrameTiming){true, (int)lround(fmin(frame.duration * 1000, INT32_MAX))};
#if AVIF_VERSION_MAJOR >= 1
    timing->plays = (int)clamp64((int64_t)decoder->avif->repetitionCount + 1, 0, INT32_MAX);
#endif
    return STATUS_OK;
}

static Status read_metadata(AvifDecoder *decoder, Error *error) {
    const avifImage *image = decoder->avif->image;
    Metadata *metadata = &decoder->canvas.base.metadata;
    if (image->icc.size) bytes_append(&metadata->icc, image->icc.data, image->icc.size);
    if (image->xmp.size) bytes_append(&metadata->xmp, image->xmp.data, image->xmp.size);
    canvas_take_exif(metadata, image->exif.data, image->exif.size);
    metadata->orientation = orientation_of(image);
    /* AVIF has no flag for it, but only lossless coding has a reason to store RGB as it is. */
    metadata->was_lossless = image->matrixCoefficients == AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    if (decoder->avif->imageCount > 1) TRY(read_timing(decoder, &metadata->timing, error));
    return take_color_codes(&decoder->canvas.base, image->colorPrimaries, image->transferCharacteristics,
                            error);
}

static Status draw(CanvasDecoder *canvas, Error *error) {
    AvifDecoder *decoder = (AvifDecoder *)canvas;
    const Shape *stored = &decoder->stored;
    TRY(check(decoder, libavif.avifDecoderNthImage(decoder->avif, (uint32_t)canvas->base.images_found - 1),
              error));
    const avifImage *image = decoder->avif->image;
    if (image->width != stored->width || image->height != stored->height)
        return FAIL(error, "damaged AVIF: its pixels are not of the size that its header gives");
    if (!(canvas->base.whole = malloc((size_t)image_bytes(stored)))) return FAIL_MEMORY(error);
    avifRGBImage rgb;
    libavif.avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = (uint32_t)__builtin_popcount(stored->maxval);
    rgb.format = has_alpha(stored) ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = canvas->base.whole;
    rgb.rowBytes = (uint32_t)row_bytes(stored);
    canvas->pixels =
        rgb.pixels + decoder->crop.y * row_bytes(stored) + decoder->crop.x * (int64_t)pixel_bytes(stored);
    canvas->stride = row_bytes(stored);
    canvas->channels = stored->channels;
    return check(decoder, libavif.avifImageYUVToRGB(image, &rgb), error);
}

static Status open_file(AvifDecoder *decoder, Error *error) {
    enum { ROOM_FOR_TILES = 1 << 22 };
    FileView file;
    TRY(heif_view_file(&decoder->canvas, "the AVIF data", &file, error));
    TRY(library_load(&avif_library, error));
    avifDecoder *avif = decoder->avif = libavif.avifDecoderCreate();
    if (!avif) return FAIL_MEMORY(error);
    avif->maxThreads = (int)max64(decoder->canvas.base.limits.threads, 1);
    avif->strictFlags = AVIF_STRICT_DISABLED; /* older encoders left out boxes that browsers do not miss */
    avif->imageDimensionLimit = 0;
    TRY(check(decoder, libavif.avifDecoderSetIOMemory(avif, file.data, (size_t)file.size), error));
    TRY(check(decoder, libavif.avifDecoderParse(avif), error));
    const avifImage *image = avif->image;
    if (image->depth < 8 || image->depth > 12) return FAIL(error, "damaged AVIF: it has no valid bit depth");
    decoder->stored =
        picture_shape(image->width, image->height, avif->alphaPresent ? 4 : 3, (1U << image->depth) - 1);
    /* The compressed data has a size of its own, which must not get round the limits. */
    avif->imageSizeLimit =
        (uint32_t)min64(4 * (int64_t)image->width * image->height + ROOM_FOR_TILES, avif->imageSizeLimit);
    decoder->crop = (avifCropRect){0, 0, image->width, image->height};
    if (!(image->transformFlags & AVIF_TRANSFORM_CLAP)) return STATUS_OK;
    /* Cropping follows the conversion to RGB, so subsampling does not restrict it. */
    avifCropRect crop;
    if (!libavif.avifCropRectConvertCleanApertureBox(&crop, &image->clap, image->width, image->height,
                                                     AVIF_PIXEL_FORMAT_YUV444, &avif->diag))
        return decoder_warn(&decoder->canvas.base, error, "the AVIF's crop is invalid, and is left out");
    decoder->crop = crop;
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    AvifDecoder *decoder = (AvifDecoder *)base;
    if (!decoder->avif) TRY(open_file(decoder, error));
    TRY(decoder_set_compressed_shape(base, decoder->stored, error));
    canvas_draw_later(&decoder->canvas, draw, 3);
    base->rows.shape.width = decoder->crop.width;
    base->rows.shape.height = decoder->crop.height;
    if (decoder->avif->image->yuvFormat == AVIF_PIXEL_FORMAT_YUV400) base->rows.shape.channels -= 2;
    return read_metadata(decoder, error);
}

static Status advance(Decoder *base, bool *found, Error *error) {
    *found = base->images_found < ((AvifDecoder *)base)->avif->imageCount;
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    AvifDecoder *decoder = (AvifDecoder *)base;
    if (decoder->avif) libavif.avifDecoderDestroy(decoder->avif);
}

const ReadFormat avif_reader = {
    .name = "avif",
    .state_size = sizeof(AvifDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
