// The calls into nvJPEG that jpeg/batches.cu makes. The tests' host shim has its own, on libjpeg-turbo.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "cuda/jpeg.h"
}

constexpr int MAX_JPEG_DECODERS = 32, MAX_JPEG_BATCH = 32;

// How many batches should run at once, how large each may be, and how many of its files are decoded at a time.
struct JpegCapacity {
    int decoders, batch, engines;
};

JpegCapacity jpeg_capacity();
bool jpeg_is_supported(const CudaJpeg &image);

// The images have one channel count. `decoder` is a number that no other running call has.
bool jpeg_decode_batch(int decoder, const CudaJpeg *images, int count);
