#include <string.h>

#include "formats/core/canvas.h"
#include "formats/webp/webp.h"
#include "formats/webp/webp_library.h"

enum { RIFF_HEADER_SIZE = 8 };

typedef struct {
    CanvasDecoder canvas;
    WebPData file;
    WebPDemuxer *chunks;
    WebPIterator frame;      /* the current one */
    WebPAnimDecoder *player; /* keeps an animation's screen */
} WebpDecoder;

static bool recognise(Input *input) {
    const uint8_t *bytes = NULL;
    return input_starts_with(input, "RIFF", 4) &&
           input_peek(input, RIFF_HEADER_SIZE + 4, &bytes) == RIFF_HEADER_SIZE + 4 &&
           memcmp(bytes + RIFF_HEADER_SIZE, "WEBP", 4) == 0;
}

static uint32_t feature(const WebpDecoder *decoder, WebPFormatFeature which) {
    return libwebp_demux.WebPDemuxGetI(decoder->chunks, which);
}

static Status open_file(WebpDecoder *decoder, Error *error) {
    FileView file;
    TRY(canvas_view_file(&decoder->canvas, &file, error));
    if (file.size < RIFF_HEADER_SIZE + (int64_t)number_in(file, 4, 4, false))
        return input_truncated(decoder->canvas.base.input, "the WebP data", error);
    TRY(library_load(&webp_library, error));
    TRY(library_load(&webp_demux_library, error));
    decoder->file = (WebPData){file.data, (size_t)file.size};
    decoder->chunks = libwebp_demux.WebPDemuxInternal(&decoder->file, false, NULL, WEBP_DEMUX_ABI_VERSION);
    return decoder->chunks ? STATUS_OK : FAIL(error, "damaged WebP: its headers are invalid");
}

/* Empty if the file has no such chunk. */
static WebPData find_chunk(const WebpDecoder *decoder, const char *name) {
    WebPChunkIterator found;
    if (!libwebp_demux.WebPDemuxGetChunk(decoder->chunks, name, 1, &found)) return (WebPData){0};
    WebPData contents = found.chunk;
    libwebp_demux.WebPDemuxReleaseChunkIterator(&found);
    return contents;
}

static bool is_lossless(WebPData frame) {
    enum { LOSSLESS = 2 };
    WebPBitstreamFeatures features;
    return libwebp.WebPGetFeaturesInternal(frame.bytes, frame.size, &features, WEBP_DECODER_ABI_VERSION) ==
               VP8_STATUS_OK &&
           features.format == LOSSLESS;
}

static void read_metadata(const WebpDecoder *decoder, Metadata *metadata) {
    metadata->was_lossless = is_lossless(decoder->frame.fragment);
    WebPData icc = find_chunk(decoder, "ICCP"), exif = find_chunk(decoder, "EXIF"),
             xmp = find_chunk(decoder, "XMP ");
    if (icc.size) bytes_append(&metadata->icc, icc.bytes, icc.size);
    if (xmp.size) bytes_append(&metadata->xmp, xmp.bytes, xmp.size);
    canvas_take_exif(metadata, exif.bytes, exif.size);
}

static Status draw_still(CanvasDecoder *canvas, Error *error) {
    const WebPData *data = &((WebpDecoder *)canvas)->frame.fragment;
    const Shape *shape = &canvas->base.rows.shape;
    WebPDecoderConfig config;
    if (!libwebp.WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION))
        return FAIL(error, "libwebp is not of the version that gpuimg was built for");
    TRY(decoder_allocate_whole(&canvas->base, error));
    canvas->pixels = canvas->base.whole;
    canvas->stride = row_bytes(shape);
    canvas->channels = shape->channels;
    config.output.colorspace = has_alpha(shape) ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){canvas->base.whole, (int)canvas->stride, (size_t)image_bytes(shape)};
    VP8StatusCode code = libwebp.WebPDecode(data->bytes, data->size, &config);
    if (code == VP8_STATUS_OUT_OF_MEMORY) return FAIL_MEMORY(error);
    return code == VP8_STATUS_OK ? STATUS_OK : FAIL(error, "damaged WebP: its pixels cannot be decoded");
}

static Status show_frame(WebpDecoder *decoder, Error *error) {
    if (!decoder->player)
        decoder->player =
            libwebp_demux.WebPAnimDecoderNewInternal(&decoder->file, NULL, WEBP_DEMUX_ABI_VERSION);
    if (!decoder->player) return FAIL(error, "the WebP animation is damaged, or too large for the memory");
    uint8_t *screen = NULL;
    int end_ms = 0;
    if (!libwebp_demux.WebPAnimDecoderGetNext(decoder->player, &screen, &end_ms))
        return FAIL(error, "damaged WebP: a frame cannot be decoded");
    decoder->canvas.base.metadata.timing =
        (FrameTiming){true, decoder->frame.duration, (int)feature(decoder, WEBP_FF_LOOP_COUNT)};
    canvas_show_screen(&decoder->canvas, screen, 3);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    WebpDecoder *decoder = (WebpDecoder *)base;
    if (!decoder->chunks) TRY(open_file(decoder, error));
    libwebp_demux.WebPDemuxReleaseIterator(&decoder->frame);
    if (!libwebp_demux.WebPDemuxGetFrame(decoder->chunks, (int)base->images_found, &decoder->frame))
        return FAIL(error, "the WebP file holds no image");
    Shape shape = picture_shape(feature(decoder, WEBP_FF_CANVAS_WIDTH), feature(decoder, WEBP_FF_CANVAS_HEIGHT),
                                decoder->frame.has_alpha ? 4 : 3, 255);
    TRY(decoder_set_compressed_shape(base, shape, error));
    read_metadata(decoder, &base->metadata);
    if (feature(decoder, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) return show_frame(decoder, error);
    canvas_draw_later(&decoder->canvas, draw_still, 2);
    return STATUS_OK;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    *found = base->images_found < ((WebpDecoder *)base)->frame.num_frames;
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    WebpDecoder *decoder = (WebpDecoder *)base;
    if (!decoder->chunks) return;
    libwebp_demux.WebPAnimDecoderDelete(decoder->player);
    libwebp_demux.WebPDemuxReleaseIterator(&decoder->frame);
    libwebp_demux.WebPDemuxDelete(decoder->chunks);
}

const ReadFormat webp_reader = {
    .name = "webp",
    .state_size = sizeof(WebpDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
