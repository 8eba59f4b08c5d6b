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

static Status list_coordinates(const Band *band, const Compaction &job, Error *error) {
    auto items = [&] { return reinterpret_cast<int64_t *>(band->scratch->data); };
    TRY(call_cub(band, job.items * int64_t(sizeof(int64_t)), 0, error, [&](void *scratch, size_t &size) {
        return cub::DeviceSelect::If(scratch, size, thrust::counting_iterator<int64_t>(0), items(), band->note,
                                     job.items, IsKept{job}, stream_of(band));
    }));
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
        return call_cub(band, 0, 0, error, [&](void *scratch, size_t &size) {
            return cub::DeviceSelect::If(scratch, size, static_cast<const T *>(job.in),
                                         static_cast<T *>(job.out), band->note, job.items, IsNonzero(),
                                         stream_of(band));
        });
    });
}

LAUNCHER(compact_op, launch_compact);
