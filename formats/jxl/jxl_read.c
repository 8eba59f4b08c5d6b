/* libjxl reports a file as a row of events: its header, its colour space, and for each frame a header, a
 * request for a buffer, and the pixels. */
#include <math.h>

#include "formats/core/canvas.h"
#include "formats/jxl/jxl.h"
#include "formats/jxl/jxl_metadata.h"

typedef struct {
    CanvasDecoder canvas;
    JxlDecoder *jxl;
    JxlBasicInfo info;
    Metadata metadata;    /* of every frame */
    JxlFrameHeader frame; /* the current one */
} JpegXlDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "\xff\x0a", 2) || input_starts_with(input, "\0\0\0\x0cJXL \r\n\x87\n", 12);
}

static Status expect(JpegXlDecoder *decoder, JxlDecoderStatus wanted, Error *error) {
    JxlDecoderStatus event = libjxl.JxlDecoderProcessInput(decoder->jxl);
    if (event == wanted) return STATUS_OK;
    if (event == JXL_DEC_NEED_MORE_INPUT)
        return input_truncated(decoder->canvas.base.input, "the JPEG XL data", error);
    return FAIL(error, "damaged JPEG XL: its %s cannot be decoded",
                wanted == JXL_DEC_FULL_IMAGE ? "pixels" : "headers");
}

/* Floating-point samples, and integers of more than 16 bits, come as 16 bits. */
static Shape shape_of(const JxlBasicInfo *info) {
    int64_t bits =
        info->exponent_bits_per_sample ? 16 : clamp64(max64(info->bits_per_sample, info->alpha_bits), 8, 16);
    return picture_shape(info->xsize, info->ysize, (int)info->num_color_channels + (info->alpha_bits > 0),
                         (1U << bits) - 1);
}

static Status draw(CanvasDecoder *canvas, Error *error) {
    JpegXlDecoder *decoder = (JpegXlDecoder *)canvas;
    const Shape *shape = &canvas->base.rows.shape;
    JxlPixelFormat format = jxl_pixel_format(shape);
    TRY(decoder_allocate_whole(&canvas->base, error));
    uint8_t *pixels = canvas->base.whole;
    TRY(expect(decoder, JXL_DEC_NEED_IMAGE_OUT_BUFFER, error));
    libjxl.JxlDecoderSetImageOutBuffer(decoder->jxl, &format, pixels, (size_t)image_bytes(shape));
    TRY(expect(decoder, JXL_DEC_FULL_IMAGE, error));
    jxl_rescale(shape, pixels, MAX_MAXVAL, shape->maxval);
    canvas->pixels = pixels;
    canvas->stride = row_bytes(shape);
    canvas->channels = shape->channels;
    return STATUS_OK;
}

static Status check_extra_channels(JpegXlDecoder *decoder, Error *error) {
    for (uint32_t i = 0; i < decoder->info.num_extra_channels; i++) {
        JxlExtraChannelInfo channel = {0};
        libjxl.JxlDecoderGetExtraChannelInfo(decoder->jxl, i, &channel);
        if (channel.type == JXL_CHANNEL_BLACK)
            return FAIL(error,
                        "it is a CMYK JPEG XL image, which gpuimg does not read; convert it to RGB first");
    }
    enum { MAX_EXTRA_CHANNELS = 16 }; /* libjxl holds each in memory, and the limits count only pixels */
    if (decoder->info.num_extra_channels > MAX_EXTRA_CHANNELS)
        return FAIL(error, "it exceeds the limit for JPEG XL, %d channels besides colour", MAX_EXTRA_CHANNELS);
    return STATUS_OK;
}

static Status open_file(JpegXlDecoder *decoder, Error *error) {
    FileView file;
    TRY(canvas_view_file(&decoder->canvas, &file, error));
    TRY(library_load(&jxl_library, error));
    JxlDecoder *jxl = decoder->jxl = libjxl.JxlDecoderCreate(NULL);
    if (!jxl) return FAIL_MEMORY(error);
    libjxl.JxlDecoderSubscribeEvents(jxl, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME |
                                              JXL_DEC_FULL_IMAGE);
    libjxl.JxlDecoderSetParallelRunner(jxl, jxl_run_on_pool, &decoder->canvas.base.limits.threads);
    libjxl.JxlDecoderSetKeepOrientation(jxl, JXL_TRUE);
    libjxl.JxlDecoderSetUnpremultiplyAlpha(jxl, JXL_TRUE);
    /* The input is left open, because libjxl then tells a file that is cut short from a damaged one. */
    libjxl.JxlDecoderSetInput(jxl, file.data, (size_t)file.size);
    TRY(expect(decoder, JXL_DEC_BASIC_INFO, error));
    libjxl.JxlDecoderGetBasicInfo(jxl, &decoder->info);
    jxl_read_boxes(file, &decoder->metadata);
    decoder->metadata.orientation = (int)decoder->info.orientation;       /* which outranks EXIF's */
    decoder->metadata.was_lossless = decoder->info.uses_original_profile; /* as lossy coding does not */
    return check_extra_channels(decoder, error);
}

static FrameTiming timing_of(const JxlAnimationHeader *animation, const JxlFrameHeader *frame) {
    double ms = 1000. * frame->duration * animation->tps_denominator / animation->tps_numerator;
    return (FrameTiming){true, (int)lround(fmin(ms, INT32_MAX)), (int)min64(animation->num_loops, INT32_MAX)};
}

static Status open_image(Decoder *base, Error *error) {
    enum { FLOAT_COPIES = 2 };
    JpegXlDecoder *decoder = (JpegXlDecoder *)base;
    if (base->images_found == 1) TRY(open_file(decoder, error));
    Shape shape = shape_of(&decoder->info);
    TRY(decoder_set_compressed_shape(base, shape, error));
    if (base->images_found == 1) {
        TRY(expect(decoder, JXL_DEC_COLOR_ENCODING, error));
        TRY(jxl_read_profile(base, decoder->jxl, &decoder->info, &decoder->metadata.icc, error));
    }
    TRY(expect(decoder, JXL_DEC_FRAME, error));
    libjxl.JxlDecoderGetFrameHeader(decoder->jxl, &decoder->frame);
    TRY(metadata_copy(&base->metadata, &decoder->metadata, error));
    if (decoder->info.have_animation)
        base->metadata.timing = timing_of(&decoder->info.animation, &decoder->frame);
    canvas_draw_later(&decoder->canvas, draw, 1 + FLOAT_COPIES * (int)sizeof(float) / sample_bytes(shape.type));
    return STATUS_OK;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    JpegXlDecoder *decoder = (JpegXlDecoder *)base;
    *found = !decoder->frame.is_last;
    /* A later frame may be drawn over this one, so it is decoded even if nobody has read it. */
    return *found && !base->whole ? draw(&decoder->canvas, error) : STATUS_OK;
}

static void close_decoder(Decoder *base) {
    JpegXlDecoder *decoder = (JpegXlDecoder *)base;
    if (decoder->jxl) libjxl.JxlDecoderDestroy(decoder->jxl);
    metadata_free(&decoder->metadata);
}

const ReadFormat jxl_reader = {
    .name = "jxl",
    .state_size = sizeof(JpegXlDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
