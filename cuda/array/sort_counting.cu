// Counting sort: read the samples once to count each value, then write each value's run.
#include "cuda/array/sort_counting.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/tally.cuh"

extern "C" {
#include "ops/core/tally.h"
}

namespace sort_counting_kernels {

constexpr int THREADS = 256, PACKS_A_THREAD = 4;

// One block turns the counts into the places where the runs end.
static __global__ void accumulate(int64_t *counts, int values) {
    __shared__ int64_t totals[THREADS];
    int share = int(ceil_div(values, THREADS)), first = int(threadIdx.x) * share,
        end = min(first + share, values);
    int64_t sum = 0;
    for (int value = first; value < end; value++)
        sum += counts[value];
    totals[threadIdx.x] = sum;
    __syncthreads();
    sum = 0;
    for (unsigned before = 0; before < threadIdx.x; before++)
        sum += totals[before];
    for (int value = first; value < end; value++)
        counts[value] = sum += counts[value];
}

// The first value from `low` on whose run ends after `place`, or the last.
static __device__ int value_at(const int64_t *ends, int low, int last, int64_t place) {
    if (__ldg(ends + low) > place) return low;
    while (low < last) {
        int middle = (low + last) / 2;
        if (__ldg(ends + middle) > place)
            last = middle;
        else
            low = middle + 1;
    }
    return low;
}

template <class T>
__global__ void write_runs(const int64_t *ends, int last, uint4 *out, int64_t packs) {
    constexpr int PER_PACK = PACK_BYTES / sizeof(T);
    int64_t pack = int64_t(blockIdx.x) * THREADS * PACKS_A_THREAD + threadIdx.x;
    for (int i = 0, value = 0; i < PACKS_A_THREAD && pack < packs; i++, pack += THREADS) {
        int64_t place = pack * PER_PACK;
        value = value_at(ends, value, last, place);
        if (__ldg(ends + value) >= place + PER_PACK)
            out[pack] = make_words<T, 4>([&](int) { return value; }).pack();
        else
            out[pack] = make_words<T, 4>([&](int k) { return value_at(ends, value, last, place + k); }).pack();
    }
}

} // namespace sort_counting_kernels

Status sort_by_counting(const Band *band, Error *error) {
    using namespace sort_counting_kernels;
    const Shape &shape = band->stage->in;
    int64_t values = value_count(&shape), packs = ceil_div(image_bytes(&shape), PACK_BYTES);
    TRY(buffer_reserve(band->scratch, values * int64_t(sizeof(int64_t)), error));
    auto *counts = reinterpret_cast<int64_t *>(band->scratch->data);
    TRY(launch_tally(band, counts, error));
    TRY(launch(accumulate, {1, THREADS}, stream_of(band), error, counts, values));
    return with_sample(shape, [&](auto sample) {
        return launch(write_runs<decltype(sample)>, {ceil_div(packs, THREADS * PACKS_A_THREAD), THREADS},
                      stream_of(band), error, counts, values - 1, reinterpret_cast<uint4 *>(band->out), packs);
    });
}
