/* Each image becomes a frame that holds the area in which it differs from the one before, and libwebp writes a
 * single frame as a still. Its own encoder of animations is not used, because that merges frames which look
 * alike. */
#include <stdlib.h>

#include "formats/core/animation.h"
#include "formats/core/gather.h"
#include "formats/core/quality.h"
#include "formats/webp/webp.h"
#include "formats/webp/webp_library.h"
#include "formats/webp/webp_settings.h"

typedef struct {
    QualityParams coding;
    AnimationParams animation;
    WebpSettings settings;
} WebpParams;

static const Option options[] = {
    QUALITY_OPTIONS(4),
    ANIMATION_OPTIONS(WebpParams),
    {"webp", 0, "LIST", parse_webp_settings, offsetof(WebpParams, settings),
     .help = "libwebp's own settings, as in use-sharp-yuv,alpha-quality=80"},
    {0},
};

typedef struct {
    GatherEncoder gather;
    WebPMux *file;
    Size size;
    uint8_t *earlier; /* the frame before this one */
    int earlier_channels;
} WebpEncoder;

static Status check(WebPMuxError code, Error *error) {
    if (code == WEBP_MUX_MEMORY_ERROR) return FAIL_MEMORY(error);
    return code == WEBP_MUX_OK ? STATUS_OK : FAIL(error, "libwebp cannot assemble the file (error %d)", code);
}

static bool configure(WebPConfig *config, const WebpParams *params) {
    enum { SLOWEST_METHOD = 6 };
    const QualityParams *coding = &params->coding;
    if (!libwebp.WebPConfigInitInternal(config, WEBP_PRESET_DEFAULT, (float)coding->quality,
                                        WEBP_ENCODER_ABI_VERSION))
        return false;
    config->method = (int)min64(coding->effort, SLOWEST_METHOD);
    config->exact = coding->lossless; /* keeps the colour of clear pixels */
    if (coding->lossless) libwebp.WebPConfigLosslessPreset(config, (int)coding->effort);
    apply_webp_settings(&params->settings, config);
    return true;
}

static int append(const uint8_t *data, size_t size, const WebPPicture *picture) {
    Bytes *bytes = picture->custom_ptr;
    if (size) bytes_append(bytes, data, size);
    return !bytes->out_of_memory;
}

static Status compress(const GatherEncoder *encoder, Rectangle area, Bytes *compressed, Error *error) {
    const Shape *shape = &encoder->base.shape;
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, encoder->base.params) ||
        !libwebp.WebPPictureInitInternal(&picture, WEBP_ENCODER_ABI_VERSION))
        return FAIL(error, "libwebp is not of the version that gpuimg was built for");
    picture.width = (int)area.size.width;
    picture.height = (int)area.size.height;
    /* Without this the pixels become YUV as they are imported, in the plain way. */
    picture.use_argb = config.lossless || config.use_sharp_yuv || config.preprocessing > 0;
    picture.writer = append;
    picture.custom_ptr = compressed;
    const uint8_t *corner = encoder->pixels + area.at.y * row_bytes(shape) + area.at.x * shape->channels;
    bool done = (has_alpha(shape) ? libwebp.WebPPictureImportRGBA
                                  : libwebp.WebPPictureImportRGB)(&picture, corner, (int)row_bytes(shape)) &&
                libwebp.WebPEncode(&config, &picture);
    WebPEncodingError code = picture.error_code;
    libwebp.WebPPictureFree(&picture);
    if (code == VP8_ENC_ERROR_PARTITION0_OVERFLOW || code == VP8_ENC_ERROR_PARTITION_OVERFLOW ||
        code == VP8_ENC_ERROR_FILE_TOO_BIG)
        return FAIL(error,
                    "the image has more detail than a WebP file can hold; lower --quality, or shrink it");
    return done ? STATUS_OK : FAIL_MEMORY(error);
}

static Rectangle area_to_write(const WebpEncoder *encoder) {
    const Shape *shape = &encoder->gather.base.shape;
    const WebpParams *params = encoder->gather.base.params;
    if (params->animation.whole_frames || encoder->earlier_channels != shape->channels)
        return (Rectangle){encoder->size};
    Rectangle area = changed_area(shape, encoder->earlier, encoder->gather.pixels);
    Offset odd = {area.at.x % 2, area.at.y % 2}; /* the format has only even offsets */
    return (Rectangle){{area.size.width + odd.x, area.size.height + odd.y},
                       {area.at.x - odd.x, area.at.y - odd.y}};
}

static Status write_frame(GatherEncoder *gather, Error *error) {
    WebpEncoder *encoder = (WebpEncoder *)gather;
    const WebpParams *params = gather->base.params;
    Rectangle area = area_to_write(encoder);
    Bytes compressed = {0};
    Status status = compress(gather, area, &compressed, error);
    WebPMuxFrameInfo frame = {.bitstream = {compressed.data, compressed.size},
                              .x_offset = (int)area.at.x,
                              .y_offset = (int)area.at.y,
                              .duration = frame_timing(&gather->base, &params->animation).delay_ms,
                              .id = WEBP_CHUNK_ANMF,
                              .dispose_method = WEBP_MUX_DISPOSE_NONE,
                              .blend_method = WEBP_MUX_NO_BLEND};
    if (status == STATUS_OK) status = check(libwebp_mux.WebPMuxPushFrame(encoder->file, &frame, true), error);
    bytes_free(&compressed);
    free(encoder->earlier);
    encoder->earlier = gather->pixels;
    encoder->earlier_channels = gather->base.shape.channels;
    gather->pixels = NULL;
    return status;
}

static Status add_chunk(WebpEncoder *encoder, const char *name, const Bytes *block, Error *error) {
    if (block->size == 0) return STATUS_OK;
    return check(libwebp_mux.WebPMuxSetChunk(encoder->file, name, &(WebPData){block->data, block->size}, true),
                 error);
}

/* A file has one set of metadata, which is the first image's. */
static Status begin_file(WebpEncoder *encoder, Error *error) {
    const Encoder *base = &encoder->gather.base;
    TRY(library_load(&webp_library, error));
    TRY(library_load(&webp_mux_library, error));
    encoder->file = libwebp_mux.WebPNewInternal(WEBP_MUX_ABI_VERSION);
    if (!encoder->file) return FAIL_MEMORY(error);
    WebPMuxAnimParams loop = {.loop_count =
                                  frame_timing(base, &((const WebpParams *)base->params)->animation).plays};
    TRY(check(libwebp_mux.WebPMuxSetAnimationParams(encoder->file, &loop), error));
    TRY(add_chunk(encoder, "ICCP", &base->metadata.icc, error));
    TRY(add_chunk(encoder, "EXIF", &base->metadata.exif, error));
    return add_chunk(encoder, "XMP ", &base->metadata.xmp, error);
}

static Status begin_image(Encoder *base, Error *error) {
    WebpEncoder *encoder = (WebpEncoder *)base;
    TRY(check_frame_size(base, &encoder->size, error));
    if (!encoder->file) TRY(begin_file(encoder, error));
    return gather_image(&encoder->gather, write_frame, error);
}

static Status finish(Encoder *base, Error *error) {
    WebpEncoder *encoder = (WebpEncoder *)base;
    if (!encoder->file) return STATUS_OK;
    WebPData file = {0};
    TRY(check(libwebp_mux.WebPMuxAssemble(encoder->file, &file), error));
    Status status = output_write(base->output, file.bytes, file.size, error);
    libwebp.WebPFree((void *)file.bytes);
    return status;
}

static void close_encoder(Encoder *base) {
    WebpEncoder *encoder = (WebpEncoder *)base;
    if (encoder->file) libwebp_mux.WebPMuxDelete(encoder->file);
    free(encoder->earlier);
    gather_close(base);
}

static Shape fit(Shape picture) {
    return picture_shape(picture.width, picture.height, has_alpha(&picture) ? 4 : 3, 255);
}

const WriteFormat webp_writer = {
    .name = "webp",
    .state_size = sizeof(WebpEncoder),
    .holds_metadata = KEEP_BLOCKS,
    .holds_many = true,
    .max_side = WEBP_MAX_DIMENSION,
    .fit = fit,
    .options = options,
    .params_size = sizeof(WebpParams),
    .defaults = &(const WebpParams){{DEFAULT_QUALITY, .effort = 4}, ANIMATION_DEFAULTS},
    .begin_image = begin_image,
    .finish = finish,
    .close = close_encoder,
};
