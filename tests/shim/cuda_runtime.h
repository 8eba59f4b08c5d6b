// Stands in for the CUDA runtime, so that the real .cu files compile for the host and run under its sanitizers.
// It cannot show speed, memory ordering, or a race between the kernels of two streams; the same tests run on
// a card for that.
//
// An empty CUDA_VISIBLE_DEVICES hides the pretend card. These variables plant faults:
//   SHIM_CARD_BYTES=N     the card has only so much memory
//   SHIM_STICKY_AFTER=N   after N launches, the next and every later call fail, as after an illegal access
//   SHIM_NO_PINNING=1     host memory cannot be pinned
//   SHIM_COMPUTE_MODE=N   the card reports this cudaComputeMode
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/shim/cooperation.h"

#define CUDART_VERSION 0

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidConfiguration,
    cudaErrorInsufficientDriver,
    cudaErrorNoDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorDevicesUnavailable,
    cudaErrorIllegalAddress,
    cudaErrorLaunchFailure,
    cudaErrorInvalidValue,
    cudaErrorNotReady,
};
enum cudaMemcpyKind {
    cudaMemcpyDefault,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice
};
enum cudaDeviceAttr {
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrL2CacheSize,
    cudaDevAttrMaxSharedMemoryPerBlockOptin,
    cudaDevAttrComputeMode,
};
enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum {
    cudaHostAllocDefault,
    cudaHostRegisterDefault = 0,
    cudaStreamNonBlocking,
    cudaEventBlockingSync = 1,
    cudaEventDisableTiming
};

using cudaStream_t = struct ShimStream *;
using cudaEvent_t = struct ShimEvent *;
struct cudaFuncAttributes {};

struct cudaDeviceProp {
    char name[256];
    int major, minor;
    size_t totalGlobalMem;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
};

const char *cudaGetErrorString(cudaError_t code);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int card);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int card);
cudaError_t cudaSetDevice(int card);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
cudaError_t cudaMalloc(void **block, size_t size);
cudaError_t cudaFree(void *block);
cudaError_t cudaHostAlloc(void **block, size_t size, unsigned flags);
cudaError_t cudaHostRegister(void *block, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *block);
cudaError_t cudaFreeHost(void *block);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMallocPitch(void **block, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop);

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, Kernel) {
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int) {
    return cudaSuccess;
}

// Refers to a lambda. Every kernel's file includes this header, and <functional> or <algorithm> here would
// double the time to compile and lint each.
struct ShimWork {
    const void *lambda;
    void (*call)(const void *lambda);

    template <class Lambda>
    ShimWork(const Lambda &given)
        : lambda(&given), call([](const void *held) { (*static_cast<const Lambda *>(held))(); }) {}

    void operator()() const {
        call(lambda);
    }
};

// Runs `work` as the stream's next launch. One launch runs at a time.
cudaError_t shim_on_card(cudaStream_t stream, ShimWork work);
cudaError_t shim_launch(const cudaLaunchConfig_t &config, ShimWork thread);

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments... arguments) {
    return shim_launch(*config, [&] { kernel(arguments...); });
}

#include "tests/shim/toolkit.h"
