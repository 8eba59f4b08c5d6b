/* --codec gpu: a reader and a writer of JPEG whose pixels stay on the card. */
#pragma once

#include "cli/run/device.h"
#include "cuda/jpeg.h"
#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

/* Starts zeroed, and keeps its buffers from one image to the next. */
typedef struct {
    RowWriter writer;
    Encoder *encoder;
    Shape shape;
    Bytes compressed;

    RowReader reader;
    const uint8_t *file; /* in the input's buffer; NULL unless it is a JPEG */
    size_t file_size;
    Bytes scratch;
    Buffer pixels;
} GpuCodec;

/* Call before the decoder has read anything. */
void gpu_codec_keep_file(GpuCodec *codec, Decoder *decoder);

/* False for a file that libjpeg-turbo must read, which also explains a damaged one. */
bool gpu_codec_can_decode(GpuCodec *codec, const Decoder *decoder);
/* After that. It sets up `reader`, but may yet refuse. */
bool gpu_codec_decode(GpuCodec *codec, const Backend *gpu, const Decoder *decoder);

/* Writes in place of `encoder`, to its output and with its options and metadata. */
RowWriter *gpu_codec_writer(GpuCodec *codec, Encoder *encoder);

void gpu_codec_close(GpuCodec *codec);
