#include "cuda/core/launch.cuh"
#include "cuda/core/stopwatch.cuh"

// Reading, not writing, leaves no dirty lines for the timed work to pay for. The ballast is all zeros.
static __global__ void read_ballast(uint4 *ballast, int64_t packs) {
    if (thread_index() < packs && ballast[thread_index()].x != 0) ballast[0].y = 1;
}

Status time_cold(void *stream_handle, TimedWork work, void *context, double *ms, Error *error) {
    constexpr int THREADS = 256;
    static void *ballast;
    static cudaEvent_t start, stop;
    auto stream = static_cast<cudaStream_t>(stream_handle);
    int64_t packs = int64_t(4) * card_attribute(cudaDevAttrL2CacheSize) / int(sizeof(uint4));
    if (!ballast) {
        CUDA_TRY(cudaEventCreate(&start));
        CUDA_TRY(cudaEventCreate(&stop));
        CUDA_TRY(cudaMalloc(&ballast, packs * sizeof(uint4)));
        CUDA_TRY(cudaMemsetAsync(ballast, 0, packs * sizeof(uint4), stream));
    }
    // This also keeps the card busy while the host queues the work, so launch latency is not timed.
    TRY(launch(read_ballast, {ceil_div(packs, THREADS), THREADS}, stream, error, static_cast<uint4 *>(ballast),
               packs));
    CUDA_TRY(cudaEventRecord(start, stream));
    TRY(work(context, error));
    CUDA_TRY(cudaEventRecord(stop, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    float elapsed = 0;
    CUDA_TRY(cudaEventElapsedTime(&elapsed, start, stop));
    *ms = elapsed;
    return STATUS_OK;
}
