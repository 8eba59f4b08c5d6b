/* JPEG on the card, through nvJPEG. Pixels are 8-bit gray or RGB, in the card's memory. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/image.h"

/* Call once, after cuda_open_backend(). */
Status cuda_jpeg_open(Error *error);

typedef struct {
    const uint8_t *file;
    size_t size;
    Shape shape;
    uint8_t *pixels;
} CudaJpeg;

/* Waits until it is done. Calls from many threads are gathered into batches. False if nvJPEG cannot take it. */
bool cuda_jpeg_decode(CudaJpeg image);

/* One for each thread; it starts as NULL. */
typedef struct CudaJpegEncoder CudaJpegEncoder;

Status cuda_jpeg_encode(CudaJpegEncoder **encoder, const Shape *shape, const uint8_t *pixels, int quality,
                        bool full_chroma, Bytes *file, Error *error);
void cuda_jpeg_close_encoder(CudaJpegEncoder *encoder);
