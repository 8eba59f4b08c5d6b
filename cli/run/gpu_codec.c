#include "cli/run/gpu_codec.h"

#include "formats/jpeg/jpeg.h"
#include "formats/jpeg/jpeg_markers.h"

void gpu_codec_keep_file(GpuCodec *codec, Decoder *decoder) {
    codec->file = NULL;
    if (decoder->format == &jpeg_reader) codec->file_size = input_peek(decoder->input, SIZE_MAX, &codec->file);
}

bool gpu_codec_can_decode(GpuCodec *codec, const Decoder *decoder) {
    if (codec->file)
        codec->file_size = jpeg_size_if_ordinary(decoder, codec->file, codec->file_size, &codec->scratch);
    if (codec->file_size == 0) codec->file = NULL;
    return codec->file != NULL;
}

bool gpu_codec_decode(GpuCodec *codec, const Backend *gpu, const Decoder *decoder) {
    const Shape *shape = &decoder->rows.shape;
    Error ignored;
    codec->pixels.memory = gpu->memory;
    if (!codec->file || buffer_reserve(&codec->pixels, image_bytes(shape), &ignored) != STATUS_OK) return false;
    codec->reader = (RowReader){.shape = *shape, .stored = codec->pixels.data};
    return cuda_jpeg_decode((CudaJpeg){codec->file, codec->file_size, *shape, codec->pixels.data});
}

static Status begin(RowWriter *writer, const Shape *shape, Error *error) {
    GpuCodec *codec = (GpuCodec *)writer;
    codec->shape = *shape;
    return encoder_admit(codec->encoder, shape, error);
}

static Status write_stored(RowWriter *writer, const uint8_t *pixels, Error *error) {
    GpuCodec *codec = (GpuCodec *)writer;
    Encoder *encoder = codec->encoder;
    int quality = encoder->options.quality;
    codec->compressed.size = 0;
    TRY(cuda_jpeg_encode(&codec->shape, pixels, quality, quality >= JPEG_FULL_CHROMA_QUALITY,
                         &codec->compressed, error));
    return jpeg_write_with_metadata(encoder->output, codec->compressed.data, codec->compressed.size,
                                    &encoder->metadata, error);
}

RowWriter *gpu_codec_writer(GpuCodec *codec, Encoder *encoder) {
    codec->encoder = encoder;
    codec->writer = (RowWriter){.begin = begin, .write_stored = write_stored};
    return &codec->writer;
}

void gpu_codec_close(GpuCodec *codec) {
    buffer_free(&codec->pixels);
    bytes_free(&codec->compressed);
    bytes_free(&codec->scratch);
}
