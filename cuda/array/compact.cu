// compact: CUB's single-pass select, of the samples themselves or, for --coords, of the pixels' indices.
#include "cuda/core/launcher.cuh"
#include "cuda/core/toolkit.cuh"
#include "cuda/methods/methods.cuh"

#ifdef __CUDACC__
#include <cub/device/device_select.cuh>
#endif

extern "C" {
#include "ops/array/compact.h"
}

namespace compact_kernels {

constexpr int THREADS = 256;

struct IsNonzero {
    template <class T>
    __device__ bool operator()(T number) const {
        return number != 0;
    }
};

struct IsKept {
    Compaction job;

    __device__ bool operator()(int64_t item) const {
        return compaction_keeps(&job, item);
    }
};

static __global__ void emit_items(Compaction job, const int64_t *items, const int64_t *count) {
    for (int64_t place = thread_index(); place < *count; place += grid_threads())
        compaction_emit(&job, items[place], place);
}

static __global__ void add_to_count(int64_t *count, int64_t more) {
    *count += more;
}

// Copies the items that pass `test` to out(), and leaves their number in the band's note. The first
// `kept_bytes` of the scratch are the caller's; out() may point there, so it is asked only once the scratch has
// its place.
template <class Input, class Output, class Test>
static Status select_with_cub(const Band *band, int64_t kept_bytes, Input in, int64_t items, Output out,
                              Test test, Error *error) {
    return for_each_chunk(items, [&](int64_t first, int count) {
        int64_t selected = 0;
        if (first > 0) {
            CUDA_TRY(cudaMemcpyAsync(&selected, band->note, sizeof selected, cudaMemcpyDeviceToHost,
                                     stream_of(band)));
            CUDA_TRY(cudaStreamSynchronize(stream_of(band)));
        }
        TRY(call_cub(band, kept_bytes, 0, error, [&](void *scratch, size_t &size) {
            return cub::DeviceSelect::If(scratch, size, in + first, out() + selected, band->note, count, test,
                                         stream_of(band));
        }));
        return selected == 0 ? STATUS_OK
                             : launch(add_to_count, {1, 1}, stream_of(band), error, band->note, selected);
    });
}

static Status list_coordinates(const Band *band, const Compaction &job, Error *error) {
    auto items = [&] { return reinterpret_cast<int64_t *>(band->scratch->data); };
    TRY(select_with_cub(band, job.items * int64_t(sizeof(int64_t)), thrust::counting_iterator<int64_t>(0),
                        job.items, items, IsKept{job}, error));
    return launch(emit_items, {resident_blocks(ceil_div(job.items, THREADS), 8), THREADS}, stream_of(band),
                  error, job, items(), band->note);
}

static Status launch_compact(const Band *band, Error *error) {
    if (static_cast<const CompactParams *>(band->stage->params)->method.index == COMPACT_SCAN)
        return compact_by_scan(band, error);
    Compaction job = compaction_of(band);
    if (job.coords) return list_coordinates(band, job, error);
    return with_number(job.in_type, [&](auto number) {
        using T = decltype(number);
        auto out = [&] { return static_cast<T *>(job.out); };
        return select_with_cub(band, 0, static_cast<const T *>(job.in), job.items, out, IsNonzero(), error);
    });
}

LAUNCHER(compact_op, launch_compact);

} // namespace compact_kernels
