// compare: one read of each image for the differences, then SSIM; and the picture of compare --diff.
#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"
#include "cuda/core/reduce.cuh"
#include "cuda/measure/ssim.cuh"

extern "C" {
#include "ops/measure/compare.h"
#include "ops/measure/compare/diff.h"
}

namespace compare_kernels {

static __device__ void add_across_block(uint64_t *total, unsigned long long mine) {
    mine = block_sum(mine);
    if (threadIdx.x == 0 && mine != 0) atomicAdd(reinterpret_cast<unsigned long long *>(total), mine);
}

static __device__ void raise_across_warp(uint32_t *largest, uint32_t mine) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        mine = max(mine, __shfl_down_sync(ALL_LANES, mine, distance));
    if (threadIdx.x % WARP == 0 && mine != 0) atomicMax(largest, mine);
}

template <class T, int CHANNELS>
__global__ void __launch_bounds__(MAP_THREADS)
    count_differences(const uint8_t *a, const uint8_t *b, int64_t pixels, uint32_t tolerance,
                      ComparePartial *result) {
    constexpr int COUNT = GROUP_PIXELS<T>;
    ComparePartial partial = {};
    for (int64_t first = thread_index() * COUNT; first < pixels; first += grid_threads() * COUNT) {
        auto ours = load_shifted_packs<CHANNELS>(a + first * CHANNELS * sizeof(T));
        auto theirs = load_shifted_packs<CHANNELS>(b + first * CHANNELS * sizeof(T));
        int count = int(min64(COUNT, pixels - first));
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (i < count)
                partial = count_gaps(partial, gaps_between(pixel_of<T>(ours, i), pixel_of<T>(theirs, i)),
                                     tolerance, Layout{CHANNELS, sizeof(T) == 2});
    }
    raise_across_warp(&result->largest, partial.largest);
    raise_across_warp(&result->largest_in_last, partial.largest_in_last);
    add_across_block(&result->differing, partial.differing);
    add_across_block(&result->gaps, partial.gaps);
    add_across_block(&result->squares, partial.squares);
}

static Status launch_compare(const Band *band, Error *error) {
    const auto *params = static_cast<const CompareParams *>(band->stage->params);
    auto *result = reinterpret_cast<ComparePartial *>(band->out);
    int64_t pixels = band_out_pixels(band), top = band->out_rows.first;
    CUDA_TRY(cudaMemsetAsync(result, 0, sizeof *result, stream_of(band)));
    TRY((with_layout<1, 2, 3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        Grid grid = {resident_blocks(ceil_div(pixels, MAP_THREADS * GROUP_PIXELS<T>), 8), MAP_THREADS};
        return launch(count_differences<T, channels>, grid, stream_of(band), error, reference_row(band, top),
                      band_in_row(band, top), pixels, params->tolerance, result);
    })));
    return needs_ssim(params) ? launch_ssim(band, &result->ssim, error) : STATUS_OK;
}

LAUNCHER(compare_op, launch_compare);

template <class T, int CHANNELS>
__global__ void __launch_bounds__(MAP_THREADS)
    mark_pixels(const uint8_t *reference, const uint4 *in, uint4 *out, Groups groups, uint32_t tolerance,
                bool alpha, Layout layout) {
    int64_t first = groups.loaded(thread_index()) * CHANNELS;
    auto ours = load_packs<CHANNELS>(in + first);
    auto theirs = load_shifted_packs<CHANNELS>(reference + first * PACK_BYTES);
    store_group<T, 3>(out, thread_index(), groups.out_packs, [&](int i) {
        return diff_pixel(pixel_of<T>(theirs, i), pixel_of<T>(ours, i), tolerance, alpha,
                          fixed_layout(layout, CHANNELS, sizeof(T) == 2));
    });
}

static Status launch_diff(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    Groups groups(band);
    return with_layout<1, 2, 3, 4>(in, [&](auto sample, auto channels) {
        return launch(mark_pixels<decltype(sample), channels>, groups.grid(), stream_of(band), error,
                      reference_row(band, band->out_rows.first), reinterpret_cast<const uint4 *>(band->in),
                      reinterpret_cast<uint4 *>(band->out), groups,
                      static_cast<const CompareParams *>(band->stage->params)->tolerance, has_alpha(&in),
                      layout_of(&in));
    });
}

LAUNCHER(diff_op, launch_diff);

} // namespace compare_kernels
