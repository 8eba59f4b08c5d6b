// nvJPEG, loaded on request, so that gpuimg builds and runs without it.
#include "cuda/jpeg/library.cuh"

#if defined(__CUDACC__) && __has_include(<nvjpeg.h>)
#include <dlfcn.h>
#include <nvjpeg.h>
#include <stdio.h>

#include <mutex>

// clang-format off
#define NVJPEG_FUNCTIONS(X)                                                                                    \
    X(CreateEx) X(JpegStateCreate) X(JpegStreamCreate) X(JpegStreamDestroy) X(JpegStreamParseHeader)           \
    X(DecodeBatchedSupported) X(DecodeBatchedInitialize) X(DecodeBatched) X(EncoderStateCreate)                \
    X(EncoderParamsCreate) X(EncoderParamsSetQuality) X(EncoderParamsSetSamplingFactors) X(EncodeImage)        \
    X(EncodeYUV) X(EncodeRetrieveBitstream) X(GetHardwareDecoderInfo)
// clang-format on

#define NVJPEG_MEMBER(name) decltype(&nvjpeg##name) name;
static struct { NVJPEG_FUNCTIONS(NVJPEG_MEMBER) } nv;

#define NVJPEG_TRY(call)                                                                                       \
    if (int code = nv.call) return FAIL(error, "nvJPEG failed with status %d, in %s", code, #call)

static nvjpegHandle_t handle;
static bool has_hardware;
static int engines;

static struct {
    nvjpegJpegState_t state;
    cudaStream_t stream;
} decoders[MAX_JPEG_DECODERS];

static Status load_library(Error *error) {
    char path[64];
    snprintf(path, sizeof path, "/usr/local/cuda/lib64/libnvjpeg.so.%d", NVJPEG_VER_MAJOR);
    void *library = dlopen(strrchr(path, '/') + 1, RTLD_LAZY);
    if (!library) library = dlopen(path, RTLD_LAZY);
    bool found = library != nullptr;
#define LOAD_FUNCTION(name)                                                                                    \
    found = found && (nv.name = reinterpret_cast<decltype(nv.name)>(dlsym(library, "nvjpeg" #name)));
    NVJPEG_FUNCTIONS(LOAD_FUNCTION)
    return found ? STATUS_OK : FAIL(error, "nvJPEG is not installed (%s)", dlerror());
}

Status cuda_jpeg_open(Error *error) {
    // Interpolated chroma is nearer to libjpeg-turbo's.
    const unsigned flags = NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION;
    TRY(load_library(error));
    // More threads wait for the card than there are cores to spin on.
    CUDA_TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    has_hardware =
        nv.CreateEx(NVJPEG_BACKEND_HARDWARE, nullptr, nullptr, flags, &handle) == NVJPEG_STATUS_SUCCESS;
    if (!has_hardware) NVJPEG_TRY(CreateEx(NVJPEG_BACKEND_DEFAULT, nullptr, nullptr, flags, &handle));
    unsigned units = 1, cores_each = 1;
    if (has_hardware) nv.GetHardwareDecoderInfo(handle, &units, &cores_each);
    engines = int(clamp64(units * cores_each, 1, MAX_JPEG_BATCH));
    return STATUS_OK;
}

// One large batch at a time measured best on the hardware. Without it, the calling thread undoes the Huffman
// coding, so each file gets a call of its own.
JpegCapacity jpeg_capacity() {
    return has_hardware ? JpegCapacity{1, MAX_JPEG_BATCH, engines} : JpegCapacity{MAX_JPEG_DECODERS, 1, 1};
}

bool jpeg_is_supported(const CudaJpeg &image) {
    if (!has_hardware) return true;
    nvjpegJpegStream_t header;
    if (nv.JpegStreamCreate(handle, &header)) return false;
    int refusal = 1;
    bool supported = !nv.JpegStreamParseHeader(handle, image.file, image.size, header) &&
                     !nv.DecodeBatchedSupported(handle, header, &refusal) && refusal == 0;
    nv.JpegStreamDestroy(header);
    return supported;
}

bool jpeg_decode_batch(int decoder, const CudaJpeg *images, int count) {
    auto &[state, stream] = decoders[decoder];
    if (!stream && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) return false;
    if (!state && nv.JpegStateCreate(handle, &state)) return false;
    const unsigned char *files[MAX_JPEG_BATCH];
    size_t sizes[MAX_JPEG_BATCH];
    nvjpegImage_t targets[MAX_JPEG_BATCH];
    for (int i = 0; i < count; i++) {
        files[i] = images[i].file;
        sizes[i] = images[i].size;
        targets[i] = {{images[i].pixels}, {size_t(row_bytes(&images[i].shape))}};
    }
    nvjpegOutputFormat_t layout = images[0].shape.channels == 1 ? NVJPEG_OUTPUT_Y : NVJPEG_OUTPUT_RGBI;
    bool queued = !nv.DecodeBatchedInitialize(handle, state, count, 1, layout) &&
                  !nv.DecodeBatched(handle, state, files, sizes, targets, stream);
    return cudaStreamSynchronize(stream) == cudaSuccess && queued;
}

// Encoders that run at once, or that share the decoder's handle, hold the decoder up. So there is one, apart.
static struct {
    nvjpegHandle_t library;
    cudaStream_t stream;
    nvjpegEncoderState_t state;
    nvjpegEncoderParams_t params;
    int quality_set;
    nvjpegChromaSubsampling_t chroma_set = NVJPEG_CSS_UNKNOWN;
} encoder;

Status cuda_jpeg_encode(const Shape *shape, const uint8_t *pixels, int quality, bool full_chroma, Bytes *file,
                        Error *error) {
    static std::mutex turn;
    std::lock_guard<std::mutex> guard(turn);
    auto &[library, stream, state, params, quality_set, chroma_set] = encoder;
    if (!library) NVJPEG_TRY(CreateEx(NVJPEG_BACKEND_DEFAULT, nullptr, nullptr, 0, &library));
    if (!stream) CUDA_TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    if (!state) NVJPEG_TRY(EncoderStateCreate(library, &state, stream));
    if (!params) NVJPEG_TRY(EncoderParamsCreate(library, &params, stream));
    nvjpegChromaSubsampling_t chroma = shape->channels == 1 ? NVJPEG_CSS_GRAY
                                       : full_chroma        ? NVJPEG_CSS_444
                                                            : NVJPEG_CSS_420;
    if (quality_set != quality) NVJPEG_TRY(EncoderParamsSetQuality(params, quality, stream));
    if (chroma_set != chroma) NVJPEG_TRY(EncoderParamsSetSamplingFactors(params, chroma, stream));
    quality_set = quality, chroma_set = chroma;

    nvjpegImage_t source = {{const_cast<uint8_t *>(pixels)}, {size_t(row_bytes(shape))}};
    int width = int(shape->width), height = int(shape->height);
    if (shape->channels == 1)
        NVJPEG_TRY(EncodeYUV(library, state, params, &source, chroma, width, height, stream));
    if (shape->channels == 3)
        NVJPEG_TRY(EncodeImage(library, state, params, &source, NVJPEG_INPUT_RGBI, width, height, stream));

    size_t size = 0;
    NVJPEG_TRY(EncodeRetrieveBitstream(library, state, nullptr, &size, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    uint8_t *room = bytes_extend(file, size);
    if (!room) return FAIL_MEMORY(error);
    NVJPEG_TRY(EncodeRetrieveBitstream(library, state, room, &size, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    return STATUS_OK;
}

#elif defined(__CUDACC__)

Status cuda_jpeg_open(Error *error) {
    return FAIL(error, "this gpuimg was built without nvjpeg.h");
}

JpegCapacity jpeg_capacity() {
    return {};
}

bool jpeg_is_supported(const CudaJpeg &) {
    return false;
}

bool jpeg_decode_batch(int, const CudaJpeg *, int) {
    return false;
}

Status cuda_jpeg_encode(const Shape *, const uint8_t *, int, bool, Bytes *, Error *error) {
    return cuda_jpeg_open(error);
}

#endif
