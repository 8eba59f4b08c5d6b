#include "formats/core/exif.h"
#include "formats/core/gather.h"
#include "formats/core/quality.h"
#include "formats/jxl/jxl.h"
#include "formats/jxl/jxl_library.h"

static const Option options[] = {QUALITY_OPTIONS(7), {0}};

typedef struct {
    GatherEncoder gather;
    JxlEncoder *jxl;
} JpegXlEncoder;

static Status check(JxlEncoderStatus result, const char *what, Error *error) {
    return result == JXL_ENC_ERROR ? FAIL(error, "libjxl cannot encode the image's %s", what) : STATUS_OK;
}

/* How far the result may look from the original, on the scale of cjxl's qualities. */
static float distance_of(double quality) {
    return (float)(quality >= 30 ? .1 + (100 - quality) * .09
                                 : 53. / 3000 * quality * quality - 1.15 * quality + 25);
}

static Status describe_image(JxlEncoder *jxl, const Encoder *base, Error *error) {
    const Shape *shape = &base->shape;
    const Metadata *metadata = &base->metadata;
    JxlBasicInfo info;
    libjxl.JxlEncoderInitBasicInfo(&info);
    info.xsize = (uint32_t)shape->width;
    info.ysize = (uint32_t)shape->height;
    info.bits_per_sample = (uint32_t)__builtin_popcount(shape->maxval);
    info.num_color_channels = (uint32_t)color_channels(shape);
    info.num_extra_channels = has_alpha(shape);
    info.alpha_bits = has_alpha(shape) ? info.bits_per_sample : 0;
    info.uses_original_profile = ((const QualityParams *)base->params)->lossless;
    /* Viewers obey the header's orientation and not EXIF's, so the two must agree. */
    Metadata in_exif = {.orientation = JXL_ORIENT_IDENTITY};
    exif_read(metadata->exif.data, metadata->exif.size, &in_exif);
    info.orientation = (JxlOrientation)in_exif.orientation;
    metadata_free(&in_exif);
    TRY(check(libjxl.JxlEncoderSetBasicInfo(jxl, &info), "header", error));
    if (metadata->icc.size)
        return check(libjxl.JxlEncoderSetICCProfile(jxl, metadata->icc.data, metadata->icc.size),
                     "colour profile", error);
    JxlColorEncoding srgb;
    libjxl.JxlColorEncodingSetToSRGB(&srgb, color_channels(shape) == 1);
    return check(libjxl.JxlEncoderSetColorEncoding(jxl, &srgb), "colour space", error);
}

static Status add_box(JxlEncoder *jxl, const char *type, size_t zeros_before, const Bytes *block,
                      Error *error) {
    if (block->size == 0) return STATUS_OK;
    Bytes box = {0};
    for (size_t i = 0; i < zeros_before; i++)
        bytes_append(&box, "", 1);
    bytes_append(&box, block->data, block->size);
    Status status = bytes_status(&box, error);
    if (status == STATUS_OK)
        status = check(libjxl.JxlEncoderAddBox(jxl, type, box.data, box.size, JXL_FALSE), "metadata", error);
    bytes_free(&box);
    return status;
}

static Status add_pixels(JxlEncoder *jxl, const GatherEncoder *gather, Error *error) {
    const QualityParams *params = gather->base.params;
    JxlEncoderFrameSettings *settings = libjxl.JxlEncoderFrameSettingsCreate(jxl, NULL);
    if (!settings) return FAIL_MEMORY(error);
    libjxl.JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, max64(params->effort, 1));
    libjxl.JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_RESPONSIVE, 0);
    libjxl.JxlEncoderSetFrameDistance(settings, params->lossless ? 0 : distance_of((double)params->quality));
    libjxl.JxlEncoderSetFrameLossless(settings, params->lossless);
    JxlPixelFormat format = jxl_pixel_format(&gather->base.shape);
    jxl_rescale(&gather->base.shape, gather->pixels, gather->base.shape.maxval, MAX_MAXVAL);
    return check(libjxl.JxlEncoderAddImageFrame(settings, &format, gather->pixels,
                                                (size_t)image_bytes(&gather->base.shape)),
                 "pixels", error);
}

static Status write_image(GatherEncoder *gather, Error *error) {
    enum { EXIF_OFFSET_SIZE = 4 }; /* an EXIF box starts with the distance to the TIFF header */
    const Metadata *metadata = &gather->base.metadata;
    JxlEncoder *jxl = ((JpegXlEncoder *)gather)->jxl = libjxl.JxlEncoderCreate(NULL);
    if (!jxl) return FAIL_MEMORY(error);
    libjxl.JxlEncoderSetParallelRunner(jxl, jxl_run_on_pool, &gather->base.threads);
    if (metadata->exif.size || metadata->xmp.size) libjxl.JxlEncoderUseBoxes(jxl);
    TRY(describe_image(jxl, &gather->base, error));
    TRY(add_box(jxl, "Exif", EXIF_OFFSET_SIZE, &metadata->exif, error));
    TRY(add_box(jxl, "xml ", 0, &metadata->xmp, error));
    TRY(add_pixels(jxl, gather, error));
    libjxl.JxlEncoderCloseInput(jxl);
    for (JxlEncoderStatus result = JXL_ENC_NEED_MORE_OUTPUT; result == JXL_ENC_NEED_MORE_OUTPUT;) {
        uint8_t buffer[64 << 10], *next = buffer;
        size_t room = sizeof buffer;
        result = libjxl.JxlEncoderProcessOutput(jxl, &next, &room);
        TRY(check(result, "pixels", error));
        TRY(output_write(gather->base.output, buffer, sizeof buffer - room, error));
    }
    return STATUS_OK;
}

static Status begin_image(Encoder *base, Error *error) {
    TRY(library_load(&jxl_library, error));
    return gather_image((GatherEncoder *)base, write_image, error);
}

static void close_encoder(Encoder *base) {
    JpegXlEncoder *encoder = (JpegXlEncoder *)base;
    if (encoder->jxl) libjxl.JxlEncoderDestroy(encoder->jxl);
    gather_close(base);
}

/* JPEG XL has any whole number of bits, of which we use 8 to 16. */
static Shape fit(Shape picture) {
    bool is_whole_bits = (picture.maxval & (picture.maxval + 1)) == 0;
    return picture_shape(picture.width, picture.height, color_channels(&picture) + has_alpha(&picture),
                         picture.type == SAMPLE_U16 && is_whole_bits ? picture.maxval
                                                                     : fit_full_range(picture).maxval);
}

const WriteFormat jxl_writer = {
    .name = "jxl",
    .state_size = sizeof(JpegXlEncoder),
    .holds_metadata = KEEP_BLOCKS,
    .max_side = (1 << 30) - 1,
    .fit = fit,
    .options = options,
    .params_size = sizeof(QualityParams),
    .defaults = &(const QualityParams){DEFAULT_QUALITY, .effort = 7},
    .begin_image = begin_image,
    .close = close_encoder,
};
