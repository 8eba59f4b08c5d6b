// One pretend card whose memory is the heap. As with the real runtime, an empty CUDA_VISIBLE_DEVICES hides it.
// SHIM_CARD_BYTES limits its memory.
#include <malloc.h>
#include <stdio.h>

#include <atomic>
#include <mutex>

#include "ops/core/clock.h"
#include "tests/shim/cuda_runtime.h"

const char *cudaGetErrorString(cudaError_t code) {
    if (code == cudaErrorIllegalAddress) return "an illegal memory access was encountered";
    return code == cudaErrorMemoryAllocation ? "out of memory" : "the shim refused the call";
}

static std::atomic<cudaError_t> sticky_error;

static int64_t setting(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoll(text, nullptr, 10) : otherwise;
}

cudaError_t shim_on_card(cudaStream_t, const std::function<void()> &work) {
    static std::mutex one_at_a_time;
    static int64_t launches_left = setting("SHIM_STICKY_AFTER", INT64_MAX);
    std::lock_guard<std::mutex> guard(one_at_a_time);
    if (launches_left-- <= 0) return sticky_error = cudaErrorIllegalAddress;
    work();
    return cudaSuccess;
}

cudaError_t cudaGetLastError() {
    return sticky_error;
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
    if (attribute == cudaDevAttrComputeMode) *value = int(setting("SHIM_COMPUTE_MODE", 0));
    return cudaSuccess;
}

static std::atomic<int64_t> card_bytes_used;

static cudaError_t allocate(void **block, size_t size) {
    if (sticky_error) return sticky_error;
    if (posix_memalign(block, 256, size) != 0) return cudaErrorMemoryAllocation;
    memset(*block, 0xcd, size); // so that nothing passes by reading zeros
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    *total = setting("SHIM_CARD_BYTES", int64_t(64) << 30);
    *available = max<int64_t>(int64_t(*total) - card_bytes_used, 0);
    return sticky_error;
}

cudaError_t cudaMalloc(void **block, size_t size) {
    size_t available = 0, total = 0;
    if (cudaMemGetInfo(&available, &total) == cudaSuccess && size > available) return cudaErrorMemoryAllocation;
    cudaError_t code = allocate(block, size);
    if (code == cudaSuccess) card_bytes_used += int64_t(malloc_usable_size(*block));
    return code;
}

cudaError_t cudaFree(void *block) {
    card_bytes_used -= int64_t(malloc_usable_size(block));
    return cudaFreeHost(block);
}

cudaError_t cudaHostAlloc(void **block, size_t size, unsigned) {
    return setting("SHIM_NO_PINNING", 0) ? cudaErrorMemoryAllocation : allocate(block, size);
}

cudaError_t cudaFreeHost(void *block) {
    free(block);
    return cudaSuccess;
}

cudaError_t cudaHostRegister(void *, size_t, unsigned) {
    return setting("SHIM_NO_PINNING", 0) ? cudaErrorMemoryAllocation : sticky_error.load();
}

cudaError_t cudaHostUnregister(void *) {
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind, cudaStream_t) {
    memcpy(to, from, size);
    return sticky_error;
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
    return sticky_error;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t) {
    return cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaDeviceSynchronize() {
    return sticky_error;
}

struct ShimEvent {
    double ms;
};

cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) {
    return sticky_error;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    *event = new ShimEvent();
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    return cudaEventCreate(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t) {
    return sticky_error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    event->ms = clock_ms();
    return sticky_error;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = float(stop->ms - start->ms);
    return sticky_error;
}
