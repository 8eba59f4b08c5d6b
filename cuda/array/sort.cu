// sort: a counting sort for gray samples, and CUB's radix sort for wider numbers and for pixels' tags.
#include "cuda/array/sort_counting.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/toolkit.cuh"
#include "cuda/methods/methods.cuh"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif

namespace sort_kernels {

constexpr int THREADS = 256;

// CUB puts a NaN with its sign set first, and NumPy last. These two kernels move them, and end at once if
// there are none.
static __global__ void rotate_negative_nans(const uint32_t *sorted, int64_t count, uint32_t *rotated,
                                            int64_t *nans_found) {
    auto is_negative_nan = [&](int64_t i) { return sorted[i] > 0xff800000; };
    int64_t nans = 0;
    for (int64_t end = is_negative_nan(0) ? count : 0; nans < end;) {
        int64_t middle = (nans + end) / 2;
        if (is_negative_nan(middle))
            nans = middle + 1;
        else
            end = middle;
    }
    if (thread_index() == 0) *nans_found = nans;
    for (int64_t i = thread_index(); nans > 0 && i < count; i += grid_threads())
        rotated[i] = sorted[(i + nans) % count];
}

static __global__ void copy_if(const int64_t *wanted, const uint32_t *from, uint32_t *to, int64_t count) {
    for (int64_t i = thread_index(); *wanted && i < count; i += grid_threads())
        to[i] = from[i];
}

static Status sort_with_cub(const Band *band, const Keys &keys, Error *error) {
    bool floats = keys.type == SAMPLE_F32;
    TRY(with_number(keys.type, [&](auto number) {
        using T = decltype(number);
        return call_cub(band, 0, floats ? keys.count * 4 : 0, error, [&](void *scratch, size_t &size) {
            return cub::DeviceRadixSort::SortKeys(scratch, size, static_cast<const T *>(keys.in),
                                                  static_cast<T *>(keys.out), keys.count, keys.first_bit,
                                                  keys.end_bit, stream_of(band));
        });
    }));
    if (!floats) return STATUS_OK;
    Grid grid = {resident_blocks(ceil_div(keys.count, THREADS), 8), THREADS};
    auto *sorted = static_cast<uint32_t *>(keys.out),
         *spare = reinterpret_cast<uint32_t *>(band->scratch->data);
    TRY(launch(rotate_negative_nans, grid, stream_of(band), error, sorted, keys.count, spare, band->note));
    return launch(copy_if, grid, stream_of(band), error, band->note, spare, sorted, keys.count);
}

static Status sort_keys(const Band *band, const Keys &keys, Error *error) {
    bool split = static_cast<const SortParams *>(band->stage->params)->method.index == SORT_SPLIT;
    return (split ? sort_by_splits : sort_with_cub)(band, keys, error);
}

static __global__ void tag_pixels(const void *pixels, Shape shape, uint64_t *tags, int64_t count) {
    if (thread_index() < count) tags[thread_index()] = pixel_tag(pixels, thread_index(), &shape);
}

static __global__ void gather_pixels(const void *in, Shape shape, const uint64_t *tags, void *out,
                                     int64_t count) {
    if (thread_index() < count) copy_tagged_pixel(in, tags[thread_index()], out, thread_index(), &shape);
}

static Status sort_by_tags(const Band *band, Buffer *room, Error *error) {
    int64_t count = band_out_pixels(band);
    TRY(buffer_reserve(room, 2 * count * int64_t(sizeof(uint64_t)), error));
    auto *tags = reinterpret_cast<uint64_t *>(room->data);
    Grid grid = {ceil_div(count, THREADS), THREADS};
    TRY(launch(tag_pixels, grid, stream_of(band), error, band->in, band->stage->in, tags, count));
    TRY(sort_keys(band, keys_of(band, tags), error));
    TRY(launch(gather_pixels, grid, stream_of(band), error, band->in, band->stage->in, tags + count, band->out,
               count));
    CUDA_TRY(cudaStreamSynchronize(stream_of(band)));
    return STATUS_OK;
}

static Status launch_sort(const Band *band, Error *error) {
    const Shape &shape = band->stage->in;
    if (sorts_by_tags(&shape)) {
        Buffer tags = {band->scratch->memory};
        Status status = sort_by_tags(band, &tags, error);
        buffer_free(&tags);
        return status;
    }
    bool tuned = static_cast<const SortParams *>(band->stage->params)->method.index == SORT_DEFAULT;
    if (tuned && can_sort_by_counting(band->stage)) return sort_by_counting(band, error);
    return sort_keys(band, keys_of(band, nullptr), error);
}

LAUNCHER(sort_op, launch_sort);

} // namespace sort_kernels
