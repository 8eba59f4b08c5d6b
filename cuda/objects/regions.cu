// regions: one read of each label. A thread goes down a piece of a column, so a warp reads along a row, and
// adds each stretch of one label to that label's region.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/objects/regions.h"
}

namespace regions_kernels {

constexpr int THREADS = 256, ROWS_A_THREAD = 64;

static __device__ void join(Region *to, Region more) {
    auto add = [](uint64_t *total, uint64_t part) {
        atomicAdd(reinterpret_cast<unsigned long long *>(total), static_cast<unsigned long long>(part));
    };
    add(&to->area, more.area);
    add(&to->x_sum, more.x_sum);
    add(&to->y_sum, more.y_sum);
    atomicMax(&to->not_left, more.not_left);
    atomicMax(&to->not_top, more.not_top);
    atomicMax(&to->right, more.right);
    atomicMax(&to->bottom, more.bottom);
}

static __global__ void measure_columns(const int32_t *labels, Divider width, RowRange rows, Region *regions) {
    Quotient place = width.divide(uint64_t(thread_index()));
    int64_t top = rows.first + int64_t(place.whole) * ROWS_A_THREAD, end = min64(top + ROWS_A_THREAD, rows.end);
    int32_t current = 0;
    for (int64_t y = top; y <= end; y++) {
        int32_t label = y < end ? labels[(y - rows.first) * width.divisor + place.rest] : 0;
        if (label == current) continue;
        if (current != 0) join(regions + current, region_of_rectangle(place.rest, top, 1, y - top));
        current = label;
        top = y;
    }
}

static Status launch_regions(const Band *band, Error *error) {
    int64_t width = band->stage->in.width, threads = width * ceil_div(row_count(band->in_rows), ROWS_A_THREAD);
    CUDA_TRY(cudaMemsetAsync(band->out, 0, band->stage->partial_bytes, stream_of(band)));
    return launch(measure_columns, {ceil_div(threads, THREADS), THREADS}, stream_of(band), error,
                  reinterpret_cast<const int32_t *>(band->in), Divider(width), band->in_rows,
                  reinterpret_cast<Region *>(band->out));
}

LAUNCHER(regions_op, launch_regions);

} // namespace regions_kernels
