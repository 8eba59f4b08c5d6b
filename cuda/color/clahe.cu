// clahe: two reads and one write of each sample. One kernel counts the tiles' values, one makes each histogram
// a curve, and one maps the samples, with the curves coming from the cache.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/reduce.cuh"

extern "C" {
#include "ops/color/clahe.h"
}

constexpr int THREADS = 256, LOADS_A_STEP = 8, ROWS_A_THREAD = 16;
constexpr int SHARED_VALUES = 8192, PIXELS_A_BLOCK = 1 << 15;

// A block counts `slice_rows` rows of one channel of one tile: in shared memory, if the histogram fits there.
template <class T, bool SHARED>
__global__ void __launch_bounds__(THREADS) count_tiles(const T *in, Shape shape, ClaheParams params,
                                                       Divider slices, uint32_t slice_rows, uint32_t *counts) {
    Quotient block = slices.divide(blockIdx.x);
    counts += int64_t(block.whole) * params.values;
    uint32_t *table = SHARED ? dynamic_shared<uint32_t>() : counts;
    for (uint32_t i = threadIdx.x; SHARED && i < params.values; i += THREADS)
        table[i] = 0;
    __syncthreads();

    uint32_t tile = block.whole / params.colors, across = params.tiles.width, width = params.tile.width;
    uint32_t left = tile % across * width, top = tile / across * params.tile.height;
    uint32_t end = top + uint32_t(min64(int64_t(block.rest + 1) * slice_rows, params.tile.height));
    in += block.whole % params.colors;
    for (uint32_t y = top + block.rest * slice_rows + threadIdx.x / WARP; y < end; y += THREADS / WARP) {
        const T *row = in + mirrored(y, shape.height) * row_samples(&shape);
        uint32_t x = left + threadIdx.x % WARP, inside = min(left + width, uint32_t(shape.width));
        for (; x + (LOADS_A_STEP - 1) * WARP < inside; x += LOADS_A_STEP * WARP) {
            T values[LOADS_A_STEP];
#pragma unroll
            for (int i = 0; i < LOADS_A_STEP; i++)
                values[i] = __ldg(row + (x + i * WARP) * shape.channels);
#pragma unroll
            for (int i = 0; i < LOADS_A_STEP; i++)
                atomicAdd(table + values[i], 1U);
        }
        for (; x < left + width; x += WARP)
            atomicAdd(table + __ldg(row + mirrored(x, shape.width) * shape.channels), 1U);
    }
    __syncthreads();
    for (uint32_t i = threadIdx.x; SHARED && i < params.values; i += THREADS)
        if (table[i] != 0) atomicAdd(counts + i, table[i]);
}

// A block has one histogram, and a thread a stretch of its values.
static __global__ void __launch_bounds__(THREADS)
    make_curves(const uint32_t *counts, ClaheParams params, uint16_t *curves) {
    __shared__ Excess excess;
    int64_t start = int64_t(blockIdx.x) * params.values;
    uint32_t length = (params.values + THREADS - 1) / THREADS, own = 0;
    uint32_t first = threadIdx.x * length, end = min(first + length, params.values);
    for (uint32_t value = first; value < end; value++)
        own += min(counts[start + value], params.limit);
    uint32_t kept = block_sum_before(own);
    if (threadIdx.x == THREADS - 1) excess = excess_of(kept + own, &params);
    __syncthreads();
    for (uint32_t value = first; value < end; value++) {
        kept += min(counts[start + value], params.limit);
        curves[start + value] = curve_at(value, kept, excess, &params);
    }
}

// A thread goes down a piece of one column of samples, and so finds its place across the tiles once.
template <class T>
__global__ void __launch_bounds__(THREADS)
    map_samples(const T *in, Shape shape, ClaheParams params, Divider row_length,
                const uint16_t *__restrict__ curves, T *out) {
    Quotient place = row_length.divide(uint64_t(thread_index()));
    int64_t top = int64_t(place.whole) * ROWS_A_THREAD, first = top * row_length.divisor + place.rest;
    if (top >= shape.height) return;
    int rows = int(min64(ROWS_A_THREAD, shape.height - top)), channel = place.rest % shape.channels;
    uint32_t values[ROWS_A_THREAD];
#pragma unroll
    for (int i = 0; i < ROWS_A_THREAD; i++)
        values[i] = __ldg(in + first + int64_t(min(i, rows - 1)) * row_length.divisor);

    Between across = between_tiles(place.rest / shape.channels, params.per_width, params.tiles.width);
    uint32_t tile_length = params.colors * params.values, tile_row = uint32_t(params.tiles.width) * tile_length;
    uint32_t left = across.first * tile_length + channel * params.values;
    uint32_t right = across.second * tile_length + channel * params.values;
#pragma unroll
    for (int i = 0; i < ROWS_A_THREAD; i++) {
        if (channel == params.colors) break;
        Between down = between_tiles(int32_t(top) + min(i, rows - 1), params.per_height, params.tiles.height);
        uint32_t upper = down.first * tile_row + values[i], lower = down.second * tile_row + values[i];
        float corners[] = {float(curves[upper + left]), float(curves[upper + right]),
                           float(curves[lower + left]), float(curves[lower + right])};
        values[i] = mix_corners(corners, across.share, down.share, float(shape.maxval));
    }
#pragma unroll
    for (int i = 0; i < ROWS_A_THREAD; i++)
        if (i < rows) out[first + int64_t(i) * row_length.divisor] = T(values[i]);
}

static Status launch_clahe(const Band *band, Error *error) {
    const ClaheParams &params = *static_cast<const ClaheParams *>(band->stage->params);
    const Shape &shape = band->stage->in;
    cudaStream_t stream = stream_of(band);
    int64_t entries = curve_count(&params) * params.values;
    TRY(buffer_reserve(band->scratch, entries * int64_t(sizeof(uint32_t) + sizeof(uint16_t)), error));
    auto *counts = reinterpret_cast<uint32_t *>(band->scratch->data);
    auto *curves = reinterpret_cast<uint16_t *>(counts + entries);
    CUDA_TRY(cudaMemsetAsync(counts, 0, entries * sizeof *counts, stream));

    int64_t slice_rows = round_up(ceil_div(PIXELS_A_BLOCK, params.tile.width), THREADS / WARP);
    int64_t slices = ceil_div(params.tile.height, slice_rows);
    int64_t columns = row_samples(&shape) * ceil_div(shape.height, ROWS_A_THREAD);
    bool shared = params.values <= SHARED_VALUES;
    return with_sample(shape, [&](auto sample) {
        using T = decltype(sample);
        const T *in = reinterpret_cast<const T *>(band->in);
        TRY(launch(shared ? count_tiles<T, true> : count_tiles<T, false>,
                   {curve_count(&params) * slices, THREADS, shared ? 4 * params.values : 0}, stream, error, in,
                   shape, params, Divider(slices), slice_rows, counts));
        TRY(launch(make_curves, {curve_count(&params), THREADS}, stream, error, counts, params, curves));
        return launch(map_samples<T>, {ceil_div(columns, THREADS), THREADS}, stream, error, in, shape, params,
                      Divider(row_samples(&shape)), curves, reinterpret_cast<T *>(band->out));
    });
}

LAUNCHER(clahe_op, launch_clahe);
