#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cuda/core/launch.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/stopwatch.cuh"

extern "C" {
#include "cuda/backend.h"
}

// Pinning costs about 0.4 ms a megabyte, and eight such bands in flight already fill the bus.
constexpr int64_t BAND_BYTES = 2 << 20;
constexpr int MAX_WORKERS = 8;

static Status unusable(cudaError_t code, Error *error) {
    if (code == cudaSuccess) return STATUS_OK;
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (driver == 0)
        error_set(error, "no NVIDIA driver is installed");
    else if (code == cudaErrorInsufficientDriver)
        error_set(error, "the NVIDIA driver supports CUDA %d.%d and this build needs %d; update the driver",
                  driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    else if (code == cudaErrorNoDevice && visible)
        error_set(error, "no card matches CUDA_VISIBLE_DEVICES='%s'", visible);
    else if (code == cudaErrorNoKernelImageForDevice)
        error_set(error, "this build has no code for the card; rebuild with a CUDA_ARCH that includes it");
    else
        error_set(error, "%s", cudaGetErrorString(code));
    return STATUS_NO_GPU;
}

static Status allocation_status(cudaError_t code, const char *place, size_t size, Error *error) {
    if (code == cudaSuccess) return STATUS_OK;
    error_set(error, "cannot get %zu MB of %s memory (%s); try --cpu", size / 1000000 + 1, place,
              cudaGetErrorString(code));
    // Hosts that forbid pinning refuse it with other codes than that of a full card.
    error->fault = cuda_fault(code) == FAULT_DEVICE_LOST ? FAULT_DEVICE_LOST : FAULT_CARD_FULL;
    return STATUS_FAILED;
}

static Status allocate_on_card(size_t size, void **block, Error *error) {
    return allocation_status(cudaMalloc(block, size), "GPU", size, error);
}

static Status allocate_pinned(size_t size, void **block, Error *error) {
    return allocation_status(cudaHostAlloc(block, size, cudaHostAllocDefault), "pinned", size, error);
}

static const Memory card_memory = {allocate_on_card, [](void *block) { cudaFree(block); }};
static const Memory pinned_memory = {allocate_pinned, [](void *block) { cudaFreeHost(block); }};

static Status open_stream(void **stream, Error *error) {
    cudaStream_t created = nullptr;
    CUDA_TRY(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
    *stream = created;
    return STATUS_OK;
}

static void close_stream(void *stream) {
    cudaStreamDestroy(static_cast<cudaStream_t>(stream));
}

static Status copy(void *stream, void *to, const void *from, int64_t size, Error *error) {
    CUDA_TRY(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)));
    return STATUS_OK;
}

static Status run(const Backend *, const Band *band, Error *error) {
    BandFunction launcher = launcher_for(band->stage->op);
    return launcher ? launcher(band, error) : FAIL(error, "%s has no CUDA kernel", band->stage->op->name);
}

static Status wait_for_stream(void *stream, Error *error) {
    CUDA_TRY(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
    return STATUS_OK;
}

// Memory that cannot be pinned still copies, only more slowly.
static void pin(void *block, int64_t size, bool pinned) {
    if ((pinned ? cudaHostRegister(block, size, cudaHostRegisterDefault) : cudaHostUnregister(block)) !=
        cudaSuccess)
        cudaGetLastError();
}

// Loading it shows whether the build has code that the card can run.
static __global__ void probe() {}

const char *cuda_build_description(void) {
    static char text[160];
    snprintf(text, sizeof text, "CUDA %d.%d for %s", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10,
             CUDA_TARGETS);
    return text;
}

void cuda_prepare(int64_t images) {
    // Each of the eight default hardware queues adds about 10 ms to start-up. In a single queue, though, images
    // wait for each other's kernels: four save 0.2 ms on each large JPEG, and more save little else.
    constexpr int64_t IMAGES_WORTH_MORE_QUEUES = 200;
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", images < IMAGES_WORTH_MORE_QUEUES ? "1" : "4", 0);
}

bool cuda_driver_is_present(void) {
    int driver = 0;
    return cudaDriverGetVersion(&driver) == cudaSuccess && driver != 0;
}

bool cuda_driver_is_likely(void) {
    // The second is the card as Windows shows it to Linux.
    return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0 || cuda_driver_is_present();
}

bool cuda_card_is_exclusive(void) {
    int mode = cudaComputeModeDefault;
    if (cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0) != cudaSuccess) cudaGetLastError();
    return mode != cudaComputeModeDefault;
}

void cuda_prepare_to_serve(void) {
    const char *queues = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
    if (queues && strcmp(queues, "1") == 0) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "4", 1);
}

Status cuda_count_cards(int *count, Error *error) {
    *count = 0;
    return unusable(cudaGetDeviceCount(count), error);
}

Status cuda_check_card(int index, CudaCard *card, Error *error) {
    cudaDeviceProp properties;
    TRY(unusable(cudaGetDeviceProperties(&properties, index), error));
    *card = CudaCard{"", properties.major, properties.minor, int64_t(properties.totalGlobalMem)};
    snprintf(card->name, sizeof card->name, "%.127s", properties.name);
    TRY(unusable(cudaSetDevice(index), error));
    cudaFuncAttributes attributes;
    return unusable(cudaFuncGetAttributes(&attributes, probe), error);
}

Status cuda_open_backend(Backend *backend, Error *error) {
    CudaCard card;
    TRY(cuda_check_card(0, &card, error));
    *backend =
        Backend{"",           BAND_BYTES, MAX_WORKERS, &card_memory,    &pinned_memory, ISA_PLAIN, open_stream,
                close_stream, copy,       run,         wait_for_stream, time_cold,      pin};
    memcpy(backend->name, card.name, sizeof card.name);
    return STATUS_OK;
}
