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

/* Appends to `file`. Calls from many threads take turns. */
Status cuda_jpeg_encode(const Shape *shape, const uint8_t *pixels, int quality, bool full_chroma, Bytes *file,
                        Error *error);
