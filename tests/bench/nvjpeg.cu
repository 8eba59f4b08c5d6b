// Times nvJPEG on one colour JPEG, as the peer of our codec: nvjpeg FILE. Prints "WORK WAY MILLISECONDS" lines,
// for every way of calling it that the card supports. Files start in pinned memory, and pixels stay on the
// card.
#include <nvjpeg.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr int THREADS = 16, BATCH = 128, MAX_FILE_BYTES = 32 << 20;
constexpr double TIMED_MS = 100;

static void check(int code, const char *call) {
    if (code == 0) return;
    fprintf(stderr, "%s failed with status %d\n", call, code);
    exit(1);
}

#define CHECK(call) check(call, #call)

struct Job {
    nvjpegHandle_t library;
    nvjpegBackend_t backend;
    unsigned char *file;
    size_t size;
    int width, height;

    nvjpegImage_t new_image() const {
        nvjpegImage_t image = {{}, {size_t(3) * width}};
        CHECK(cudaMalloc(&image.channel[0], image.pitch[0] * height));
        return image;
    }
};

// Each of these three does its work for some files when run() is called, and returns their number.
struct Decoder {
    const Job &job;
    nvjpegJpegDecoder_t decoder;
    nvjpegJpegState_t state;
    nvjpegJpegStream_t parsed;
    nvjpegDecodeParams_t params;
    nvjpegImage_t image;

    Decoder(const Job &shared, cudaStream_t) : job(shared), image(job.new_image()) {
        nvjpegBufferPinned_t pinned;
        nvjpegBufferDevice_t scratch;
        CHECK(nvjpegDecoderCreate(job.library, job.backend, &decoder));
        CHECK(nvjpegDecoderStateCreate(job.library, decoder, &state));
        CHECK(nvjpegBufferPinnedCreate(job.library, nullptr, &pinned));
        CHECK(nvjpegBufferDeviceCreate(job.library, nullptr, &scratch));
        CHECK(nvjpegStateAttachPinnedBuffer(state, pinned));
        CHECK(nvjpegStateAttachDeviceBuffer(state, scratch));
        CHECK(nvjpegJpegStreamCreate(job.library, &parsed));
        CHECK(nvjpegDecodeParamsCreate(job.library, &params));
        CHECK(nvjpegDecodeParamsSetOutputFormat(params, NVJPEG_OUTPUT_RGBI));
    }
    int run(cudaStream_t stream) {
        CHECK(nvjpegJpegStreamParse(job.library, job.file, job.size, 0, 0, parsed));
        CHECK(nvjpegDecodeJpeg(job.library, decoder, state, parsed, &image, params, stream));
        return 1;
    }
};

template <int COUNT>
struct BatchDecoder {
    const Job &job;
    nvjpegJpegState_t state;
    const unsigned char *files[COUNT];
    size_t sizes[COUNT];
    nvjpegImage_t images[COUNT];

    BatchDecoder(const Job &shared, cudaStream_t) : job(shared) {
        CHECK(nvjpegJpegStateCreate(job.library, &state));
        CHECK(nvjpegDecodeBatchedInitialize(job.library, state, COUNT, 1, NVJPEG_OUTPUT_RGBI));
        for (int i = 0; i < COUNT; i++)
            files[i] = job.file, sizes[i] = job.size, images[i] = job.new_image();
    }
    int run(cudaStream_t stream) {
        CHECK(nvjpegDecodeBatched(job.library, state, files, sizes, images, stream));
        return COUNT;
    }
};

// At quality 90, with full chroma.
struct Encoder {
    const Job &job;
    Decoder source;
    nvjpegEncoderState_t state;
    nvjpegEncoderParams_t params;
    unsigned char *file;

    Encoder(const Job &shared, cudaStream_t stream) : job(shared), source(job, stream) {
        source.run(stream);
        CHECK(nvjpegEncoderStateCreate(job.library, &state, stream));
        CHECK(nvjpegEncoderParamsCreate(job.library, &params, stream));
        CHECK(nvjpegEncoderParamsSetQuality(params, 90, stream));
        CHECK(nvjpegEncoderParamsSetSamplingFactors(params, NVJPEG_CSS_444, stream));
        CHECK(cudaMallocHost(&file, MAX_FILE_BYTES));
    }
    int run(cudaStream_t stream) {
        size_t size = MAX_FILE_BYTES;
        CHECK(nvjpegEncodeImage(job.library, state, params, &source.image, NVJPEG_INPUT_RGBI, job.width,
                                job.height, stream));
        CHECK(nvjpegEncodeRetrieveBitstream(job.library, state, file, &size, stream));
        return 1;
    }
};

static double clock_ms() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

// The clock starts once every thread has done the work once.
template <class Worker>
static void measure(const Job &job, int count, const char *work, const char *way) {
    std::atomic<int> warm = 0, files = 0;
    std::atomic<double> start = 0;
    std::vector<std::thread> threads;
    for (int i = 0; i < count; i++)
        threads.emplace_back([&] {
            cudaStream_t stream;
            CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
            Worker worker(job, stream);
            worker.run(stream);
            CHECK(cudaStreamSynchronize(stream));
            if (++warm == count) start = clock_ms();
            while (start == 0)
                std::this_thread::yield();
            while (clock_ms() < start + TIMED_MS) {
                files += worker.run(stream);
                CHECK(cudaStreamSynchronize(stream));
            }
        });
    for (std::thread &thread : threads)
        thread.join();
    printf("%s %s %.4f\n", work, way, (clock_ms() - start) / files);
}

int main(int argc, char **argv) {
    FILE *input = argc == 2 ? fopen(argv[1], "rb") : nullptr;
    check(input == nullptr, "opening the file");
    Job job = {};
    CHECK(cudaMallocHost(&job.file, MAX_FILE_BYTES));
    job.size = fread(job.file, 1, MAX_FILE_BYTES, input);
    CHECK(nvjpegCreateEx(NVJPEG_BACKEND_GPU_HYBRID, nullptr, nullptr, 0, &job.library));
    int components, widths[NVJPEG_MAX_COMPONENT], heights[NVJPEG_MAX_COMPONENT];
    nvjpegChromaSubsampling_t sampling;
    CHECK(nvjpegGetImageInfo(job.library, job.file, job.size, &components, &sampling, widths, heights));
    job.width = widths[0], job.height = heights[0];

    job.backend = NVJPEG_BACKEND_HYBRID;
    measure<Decoder>(job, 1, "decode-alone", "CPU-Huffman");
    measure<Decoder>(job, THREADS, "decode-batch", "CPU-Huffman");
    job.backend = NVJPEG_BACKEND_GPU_HYBRID;
    measure<Decoder>(job, 1, "decode-alone", "GPU-Huffman");
    measure<Decoder>(job, THREADS, "decode-batch", "GPU-Huffman");
    measure<BatchDecoder<BATCH>>(job, 1, "decode-batch", "GPU-Huffman-batched");
    measure<Encoder>(job, 1, "encode-alone", "GPU");
    if (nvjpegCreateEx(NVJPEG_BACKEND_HARDWARE, nullptr, nullptr, 0, &job.library) != NVJPEG_STATUS_SUCCESS)
        return 0;
    measure<BatchDecoder<1>>(job, 1, "decode-alone", "hardware");
    measure<BatchDecoder<BATCH / 2>>(job, 2, "decode-batch", "hardware");
}
