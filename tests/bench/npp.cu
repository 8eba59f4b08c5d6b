// Times NPP on 8192x8192 images, as the peer of our kernels. Prints "NAME MILLISECONDS" lines.
#include <npp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

constexpr int SIDE = 8192, RGB_STEP = 3 * SIDE, RUNS = 9;

static void check(int code, const char *name) {
    if (code == 0) return;
    fprintf(stderr, "%s failed with status %d\n", name, code);
    exit(1);
}

template <class Work>
static void measure(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float ms[RUNS];
    for (float &time : ms) {
        check(work(), name); // keeps the card busy while the timed call is queued
        cudaEventRecord(start);
        check(work(), name);
        cudaEventRecord(stop);
        check(cudaEventSynchronize(stop), name);
        cudaEventElapsedTime(&time, start, stop);
    }
    std::sort(ms, ms + RUNS);
    printf("%s %.5f\n", name, ms[RUNS / 2]);
}

static __global__ void fill_noise(Npp8u *bytes) {
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x, bits = index * 0x9e3779b1;
    bytes[index] = Npp8u((bits ^ bits >> 15) * 0x85ebca6b >> 24);
}

static __global__ void plain_mandel(float x0, float y0, float x1, float y1, int *counts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y, n = 0;
    float c_re = x0 + i * ((x1 - x0) / 1600), c_im = y0 + j * ((y1 - y0) / 1200), re = c_re, im = c_im;
    for (; n < 100000 && !(re * re + im * im > 4.f); n++) {
        float next = c_re + (re * re - im * im);
        im = c_im + 2.f * re * im;
        re = next;
    }
    counts[j * 1600 + i] = n;
}

static NppStreamContext default_stream() {
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0), "cudaGetDeviceProperties");
    NppStreamContext context = {};
    context.nMultiProcessorCount = card.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    context.nSharedMemPerBlock = card.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = card.major;
    context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    return context;
}

static void measure_filters(const Npp8u *in, Npp8u *out, NppStreamContext on) {
    const NppiSize size = {SIDE, SIDE};
    float *weights;
    check(cudaMalloc(&weights, 64 * sizeof(float)), "cudaMalloc");
    for (int taps : {13, 49}) {
        float flat[64];
        std::fill(flat, flat + 64, 1.f / taps);
        check(cudaMemcpy(weights, flat, sizeof flat, cudaMemcpyDefault), "cudaMemcpy");
        measure(taps == 13 ? "blur1.5" : "blur6", [&] {
            return nppiFilterGaussAdvancedBorder_8u_C3R_Ctx(in, RGB_STEP, size, {0, 0}, out, RGB_STEP, size,
                                                            taps, weights, NPP_BORDER_REPLICATE, on);
        });
    }
    // NPP's median has no border mode, so it reads around the image, which starts some rows into the buffer.
    for (int radius : {1, 3}) {
        NppiSize mask = {2 * radius + 1, 2 * radius + 1};
        Npp32u scratch_size = 0;
        Npp8u *scratch;
        check(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(size, mask, &scratch_size, on), "the median's scratch");
        check(cudaMalloc(&scratch, scratch_size + 1), "cudaMalloc");
        measure(radius == 1 ? "median1" : "median3", [&] {
            return nppiFilterMedian_8u_C1R_Ctx(in + 8 * SIDE, SIDE, out, SIDE, size, mask, {radius, radius},
                                               scratch, on);
        });
    }
}

// The canvas and the kernel are those of `rotate 17` and `convolve`.
static void measure_layout(const Npp8u *in, Npp8u *out, NppStreamContext on) {
    const NppiSize size = {SIDE, SIDE};
    const double angle = 17 * M_PI / 180;
    const int side = int(SIDE * (cos(angle) + sin(angle))) + 1;
    measure("rotate17", [&] {
        return nppiRotate_8u_C3R_Ctx(in, size, RGB_STEP, {0, 0, SIDE, SIDE}, out, 3 * side, {0, 0, side, side},
                                     -17, SIDE * sin(angle), 0, NPPI_INTER_CUBIC, on);
    });
    const Npp32s kernel[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
    Npp32s *weights;
    check(cudaMalloc(&weights, sizeof kernel), "cudaMalloc");
    check(cudaMemcpy(weights, kernel, sizeof kernel, cudaMemcpyDefault), "cudaMemcpy");
    measure("convolve", [&] {
        return nppiFilterBorder_8u_C3R_Ctx(in, RGB_STEP, size, {0, 0}, out, RGB_STEP, size, weights, {3, 3},
                                           {1, 1}, 16, NPP_BORDER_REPLICATE, on);
    });
}

int main() {
    const NppStreamContext on = default_stream();
    const NppiSize size = {SIDE, SIDE}, doubled = {2 * SIDE, 2 * SIDE};
    const Npp8u color[3] = {1, 2, 3};
    Npp8u *in, *out;
    check(cudaMalloc(&in, size_t(RGB_STEP) * SIDE), "cudaMalloc");
    check(cudaMalloc(&out, size_t(RGB_STEP) * SIDE * 4), "cudaMalloc");
    fill_noise<<<RGB_STEP * SIDE / 256, 256>>>(in);

    measure("reflect-h",
            [&] { return nppiMirror_8u_C3R_Ctx(in, RGB_STEP, out, RGB_STEP, size, NPP_HORIZONTAL_AXIS, on); });
    measure("reflect-v",
            [&] { return nppiMirror_8u_C3R_Ctx(in, RGB_STEP, out, RGB_STEP, size, NPP_VERTICAL_AXIS, on); });
    measure("init", [&] { return nppiSet_8u_C3R_Ctx(color, out, RGB_STEP, size, on); });
    measure("enlarge", [&] {
        return nppiResize_8u_C3R_Ctx(in, RGB_STEP, size, {0, 0, SIDE, SIDE}, out, 2 * RGB_STEP, doubled,
                                     {0, 0, 2 * SIDE, 2 * SIDE}, NPPI_INTER_NN, on);
    });
    measure("sum", [&] {
        return nppiSum_8u_C3R_Ctx(in, RGB_STEP, size, out + 256, reinterpret_cast<Npp64f *>(out), on);
    });
    measure_filters(in, out, on);
    measure_layout(in, out, on);
    measure("mandel1", [&] {
        plain_mandel<<<dim3(100, 75), dim3(16, 16)>>>(-2, -1, 1, 1, (int *)out);
        return 0;
    });
    measure("mandel2", [&] {
        plain_mandel<<<dim3(100, 75), dim3(16, 16)>>>(-2 * .015f - .986f, -.015f + .3f, .015f - .986f,
                                                      .015f + .3f, (int *)out);
        return 0;
    });
}
