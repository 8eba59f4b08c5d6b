// Four ways to get Mandelbrot counts from the card into the caller's memory. They share the plain loop, and
// differ in how they allocate and copy:
//
//   1  cudaMalloc, and a staging buffer from malloc     2  cudaMallocPitch, and one from cudaHostAlloc
//   3  as 2, with a group of pixels for each thread     4  as 1, with no staging buffer
#include <stdlib.h>
#include <string.h>

#include "cuda/methods/methods.cuh"

extern "C" {
#include "cuda/backend.h"
#include "ops/core/clock.h"
#include "ops/source/mandel.h"
}

// A thread takes `group` pixels that lie side by side. `pitch` is the bytes from one row to the next.
static __global__ void count_pixels(MandelView view, RowRange rows, int32_t width, int32_t group,
                                    uint8_t *counts, size_t pitch) {
    int64_t groups = ceil_div(width, group), row = thread_index() / groups,
            first = thread_index() % groups * group;
    if (row >= row_count(rows)) return;
    for (auto x = int32_t(first); x < min64(first + group, width); x++) {
        Complex c = mandel_point(&view, x, int32_t(rows.first + row));
        reinterpret_cast<int32_t *>(counts + row * pitch)[x] = mandel_count_from(c, c, 0, view.limit);
    }
}

struct Trip {
    const MandelParams &params;
    RowRange rows;
    size_t row_size, size, pitch;
    bool pinned;
    void *on_card = nullptr, *staging = nullptr;

    Status allocate(Error *error) {
        if (pinned) {
            CUDA_TRY(cudaMallocPitch(&on_card, &pitch, row_size, row_count(rows)));
            CUDA_TRY(cudaHostAlloc(&staging, size, cudaHostAllocDefault));
            return STATUS_OK;
        }
        CUDA_TRY(cudaMalloc(&on_card, size));
        if (params.method.index == 4) return STATUS_OK;
        staging = malloc(size);
        return staging ? STATUS_OK : FAIL_MEMORY(error);
    }

    Status count(Error *error) const {
        int64_t width = params.size.width, group = params.method.index == 3 ? params.group : 1;
        Launcher run(nullptr, params.method, error);
        TRY(run(count_pixels, ceil_div(width, group) * row_count(rows), params.view, rows, width, group,
                static_cast<uint8_t *>(on_card), pitch));
        CUDA_TRY(cudaStreamSynchronize(nullptr));
        return STATUS_OK;
    }

    Status copy(int32_t *result, Error *error) const {
        if (pinned)
            CUDA_TRY(cudaMemcpy2D(staging, row_size, on_card, pitch, row_size, row_count(rows),
                                  cudaMemcpyDeviceToHost));
        else
            CUDA_TRY(cudaMemcpy(staging ? staging : result, on_card, size, cudaMemcpyDeviceToHost));
        if (staging) memcpy(result, staging, size);
        return STATUS_OK;
    }

    void release() const {
        cudaFree(on_card);
        if (pinned)
            cudaFreeHost(staging);
        else
            free(staging);
    }
};

Status cuda_mandel_trip(const Stage *stage, RowRange rows, int32_t *counts, double ms[TRIP_PHASES],
                        Error *error) {
    const auto &params = *static_cast<const MandelParams *>(stage->params);
    size_t row_size = params.size.width * sizeof *counts;
    Trip trip = {params,   rows,
                 row_size, row_size * row_count(rows),
                 row_size, params.method.index == 2 || params.method.index == 3};
    double start = clock_ms();
    Status status = trip.allocate(error);
    ms[TRIP_ALLOCATE] = clock_lap(&start);
    ms[TRIP_UPLOAD] = 0;
    if (status == STATUS_OK) status = trip.count(error);
    ms[TRIP_KERNEL] = clock_lap(&start);
    if (status == STATUS_OK) status = trip.copy(counts, error);
    ms[TRIP_DOWNLOAD] = clock_lap(&start);
    trip.release();
    ms[TRIP_FREE] = clock_lap(&start);
    return status;
}

// The rest of a chain expects the counts on the card, so they go back there.
static Status take_trip(const Band *band, Buffer *result, int32_t *counts, Error *error) {
    double ms[TRIP_PHASES];
    int64_t size = band_out_pixels(band) * int64_t(sizeof *counts);
    TRY(buffer_reserve(result, size, error));
    TRY(cuda_mandel_trip(band->stage, band->out_rows, reinterpret_cast<int32_t *>(result->data), ms, error));
    CUDA_TRY(cudaMemcpyAsync(counts, result->data, size, cudaMemcpyHostToDevice, stream_of(band)));
    CUDA_TRY(cudaStreamSynchronize(stream_of(band)));
    return STATUS_OK;
}

Status mandel_by_method(const Band *band, int32_t *counts, Error *error) {
    Buffer result = {&host_memory};
    Status status = take_trip(band, &result, counts, error);
    buffer_free(&result);
    return status;
}
