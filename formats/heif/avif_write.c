#include <inttypes.h>
#include <stdlib.h>

#include "formats/core/gather.h"
#include "formats/core/quality.h"
#include "formats/heif/avif_library.h"
#include "formats/heif/heif.h"

/* As for JPEG, chroma is not halved from this quality up. */
enum { FULL_CHROMA_QUALITY = 90 };

static const Option options[] = {QUALITY_OPTIONS(4), {0}};

typedef struct {
    GatherEncoder gather;
    avifImage *image;
    avifEncoder *avif;
    avifRWData file;
} AvifEncoder;

static Status check(const AvifEncoder *encoder, avifResult result, Error *error) {
    if (result == AVIF_RESULT_OK) return STATUS_OK;
    return FAIL(error, "cannot encode AVIF: %s", avif_message(result, &encoder->avif->diag));
}

static avifImage *create_image(const Shape *shape, const QualityParams *params) {
    enum { MOST_BITS_WIDELY_READ = 10 };
    bool is_gray = color_channels(shape) == 1;
    int bits = __builtin_popcount(shape->maxval);
    avifPixelFormat layout = params->lossless || params->quality >= FULL_CHROMA_QUALITY
                                 ? AVIF_PIXEL_FORMAT_YUV444
                                 : AVIF_PIXEL_FORMAT_YUV420;
    avifImage *image =
        libavif.avifImageCreate((uint32_t)shape->width, (uint32_t)shape->height,
                                (uint32_t)(params->lossless ? bits : min64(bits, MOST_BITS_WIDELY_READ)),
                                is_gray ? AVIF_PIXEL_FORMAT_YUV400 : layout);
    if (image)
        image->matrixCoefficients =
            params->lossless && !is_gray ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
    return image;
}

/* libavif gives the container the orientation that it finds in the EXIF data. */
static Status add_metadata(avifImage *image, const Metadata *metadata, Error *error) {
    libavif.avifImageSetProfileICC(image, metadata->icc.data, metadata->icc.size);
    libavif.avifImageSetMetadataXMP(image, metadata->xmp.data, metadata->xmp.size);
    if (metadata->exif.size) libavif.avifImageSetMetadataExif(image, metadata->exif.data, metadata->exif.size);
    if (!metadata->icc.size) {
        image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
        image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
    }
    bool has_all = image->icc.size == metadata->icc.size && image->xmp.size == metadata->xmp.size &&
                   image->exif.size == metadata->exif.size;
    return has_all ? STATUS_OK : FAIL_MEMORY(error);
}

/* libavif takes no gray pixels, even for a gray file. This changes `shape` to match. */
static Status widen_gray(Shape *shape, uint8_t **pixels, Error *error) {
    int channels = shape->channels;
    bool wide = shape->type == SAMPLE_U16;
    shape->channels += 2;
    uint8_t *colors = malloc((size_t)image_bytes(shape));
    if (!colors) return FAIL_MEMORY(error);
    for (int64_t i = 0; i < shape->width * shape->height; i++)
        for (int c = 0; c < shape->channels; c++)
            put_sample(colors, i * shape->channels + c, wide, get_sample(*pixels, i * channels + c / 3, wide));
    free(*pixels);
    *pixels = colors;
    return STATUS_OK;
}

static Status convert_pixels(AvifEncoder *encoder, Error *error) {
    Shape shape = encoder->gather.base.shape;
    if (color_channels(&shape) == 1) TRY(widen_gray(&shape, &encoder->gather.pixels, error));
    avifRGBImage rgb;
    libavif.avifRGBImageSetDefaults(&rgb, encoder->image);
    rgb.depth = (uint32_t)__builtin_popcount(shape.maxval);
    rgb.format = has_alpha(&shape) ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = encoder->gather.pixels;
    rgb.rowBytes = (uint32_t)row_bytes(&shape);
    rgb.avoidLibYUV = true; /* which rounds more coarsely */
    return check(encoder, libavif.avifImageRGBToYUV(encoder->image, &rgb), error);
}

static void configure(avifEncoder *avif, const QualityParams *params, int threads) {
    avif->codecChoice = AVIF_CODEC_CHOICE_AOM; /* the only one that can be lossless */
    /* libaom gives the same bytes with any number of threads from two up, and others with one. */
    avif->maxThreads = (int)clamp64(threads, 2, 64);
    avif->speed = AVIF_SPEED_FASTEST - (int)params->effort;
    avif->minQuantizer = avif->maxQuantizer =
        params->lossless ? AVIF_QUANTIZER_LOSSLESS
                         : (int)max64(((100 - params->quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100, 1);
    avif->minQuantizerAlpha = avif->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
}

static Status write_image(GatherEncoder *gather, Error *error) {
    AvifEncoder *encoder = (AvifEncoder *)gather;
    const Encoder *base = &gather->base;
    encoder->image = create_image(&base->shape, base->params);
    encoder->avif = libavif.avifEncoderCreate();
    if (!encoder->image || !encoder->avif) return FAIL_MEMORY(error);
    configure(encoder->avif, base->params, base->threads);
    TRY(add_metadata(encoder->image, &base->metadata, error));
    TRY(convert_pixels(encoder, error));
    TRY(check(encoder, libavif.avifEncoderWrite(encoder->avif, encoder->image, &encoder->file), error));
    return output_write(base->output, encoder->file.data, encoder->file.size, error);
}

static Status begin_image(Encoder *base, Error *error) {
    if (base->shape.width * base->shape.height > AVIF_DEFAULT_IMAGE_SIZE_LIMIT)
        return FAIL(error,
                    "%" PRId64 "x%" PRId64
                    " exceeds the limit for AVIF, 268 million pixels; write JPEG XL, PNG or TIFF",
                    base->shape.width, base->shape.height);
    TRY(library_load(&avif_library, error));
    return gather_image((GatherEncoder *)base, write_image, error);
}

static void close_encoder(Encoder *base) {
    AvifEncoder *encoder = (AvifEncoder *)base;
    if (encoder->image) libavif.avifImageDestroy(encoder->image);
    if (encoder->avif) libavif.avifEncoderDestroy(encoder->avif);
    if (encoder->file.data) libavif.avifRWDataFree(&encoder->file);
    gather_close(base);
}

/* AVIF has 8, 10 or 12 bits. */
static Shape fit(Shape picture) {
    return picture_shape(picture.width, picture.height, color_channels(&picture) + has_alpha(&picture),
                         picture.maxval <= 255    ? 255
                         : picture.maxval <= 1023 ? 1023
                                                  : 4095);
}

const WriteFormat avif_writer = {
    .name = "avif",
    .state_size = sizeof(AvifEncoder),
    .holds_metadata = KEEP_BLOCKS,
    .max_side = AVIF_DEFAULT_IMAGE_DIMENSION_LIMIT,
    .fit = fit,
    .options = options,
    .params_size = sizeof(QualityParams),
    .defaults = &(const QualityParams){DEFAULT_QUALITY, .effort = 4},
    .begin_image = begin_image,
    .close = close_encoder,
};
