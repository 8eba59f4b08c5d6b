// The pretend card's description, and its errors.
#include <stdio.h>

#include <atomic>

#include "tests/shim/card.h"

std::mutex card_lock;
static std::atomic<cudaError_t> sticky_error;

int64_t card_setting(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoll(text, nullptr, 10) : otherwise;
}

void card_misused(const char *how) {
    fprintf(stderr, "shim: %s\n", how);
    abort();
}

cudaError_t count_launch() {
    static int64_t launches_left = card_setting("SHIM_STICKY_AFTER", INT64_MAX);
    if (launches_left-- <= 0) sticky_error = cudaErrorIllegalAddress;
    return sticky_error;
}

const char *cudaGetErrorString(cudaError_t code) {
    if (code == cudaErrorIllegalAddress) return "an illegal memory access was encountered";
    return code == cudaErrorMemoryAllocation ? "out of memory" : "the shim refused the call";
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
    if (attribute == cudaDevAttrComputeMode) *value = int(card_setting("SHIM_COMPUTE_MODE", 0));
    return cudaSuccess;
}
