// One pretend card whose memory is the heap. As with the real runtime, an empty CUDA_VISIBLE_DEVICES hides it.
// SHIM_CARD_BYTES limits its memory.
#include <malloc.h>
#include <stdio.h>

#include <atomic>

#include "ops/core/clock.h"
#include "tests/shim/cuda_runtime.h"

const char *cudaGetErrorString(cudaError_t code) {
    return code == cudaErrorMemoryAllocation ? "out of memory" : "the shim refused the call";
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && !*visible ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = cudaSetDevice(0) == cudaSuccess;
    return cudaSetDevice(0);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int card) {
    *properties = {"host shim", 0, 0, size_t(1) << 30};
    return cudaSetDevice(card);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    // A small card, so that small images reach the loops and fallbacks meant for large ones.
    *value = attribute == cudaDevAttrMultiProcessorCount ? 1 : 64 << 10;
    return cudaSuccess;
}

static std::atomic<int64_t> card_bytes_used;

cudaError_t cudaMalloc(void **block, size_t size) {
    const char *capacity = getenv("SHIM_CARD_BYTES");
    if (capacity && card_bytes_used + int64_t(size) > strtoll(capacity, nullptr, 10))
        return cudaErrorMemoryAllocation;
    cudaError_t code = cudaHostAlloc(block, size, 0);
    if (code == cudaSuccess) card_bytes_used += int64_t(malloc_usable_size(*block));
    return code;
}

cudaError_t cudaFree(void *block) {
    card_bytes_used -= int64_t(malloc_usable_size(block));
    return cudaFreeHost(block);
}

cudaError_t cudaHostAlloc(void **block, size_t size, unsigned) {
    if (posix_memalign(block, 256, size) != 0) return cudaErrorMemoryAllocation;
    memset(*block, 0xcd, size); // so that nothing passes by reading zeros
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *block) {
    free(block);
    return cudaSuccess;
}

cudaError_t cudaHostRegister(void *, size_t, unsigned) {
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *) {
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind, cudaStream_t) {
    memcpy(to, from, size);
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **block, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + 63) / 64 * 64;
    return cudaMalloc(block, *pitch * height);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(to, from, size, kind, nullptr);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind) {
    for (size_t row = 0; row < height; row++)
        memcpy(static_cast<char *>(to) + row * to_pitch, static_cast<const char *>(from) + row * from_pitch,
               width);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t) {
    memset(to, byte, size);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    *stream = nullptr;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t) {
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    *event = new double;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    *event = clock_ms();
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = float(*stop - *start);
    return cudaSuccess;
}
