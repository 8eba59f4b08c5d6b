// The calls into nvJPEG that jpeg/batches.cu makes. The tests' host shim has its own, on libjpeg-turbo.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "cuda/jpeg.h"
}

constexpr int MAX_JPEG_DECODERS = 32, MAX_JPEG_BATCH = 32;

// How many batches should run at once, and how large each may be.
struct JpegCapacity {
    int decoders, batch;
};

JpegCapacity jpeg_capacity();
bool jpeg_is_supported(const CudaJpeg &image);

// The images have one channel count. `decoder` is a number that no other running call has.
bool jpeg_decode_batch(int decoder, const CudaJpeg *images, int count);
