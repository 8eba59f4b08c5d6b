// Small medians, by a selection network on two 16-bit lanes an int. The lanes hold the upper and the lower half
// of a tile, so a pixel's neighbour is a whole int away and one network serves every depth and channel count.
#include "cuda/core/divider.cuh"
#include "cuda/core/filter_band.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/store_row.cuh"
#include "cuda/filter/median.cuh"
#include "cuda/filter/median/select.cuh"

namespace median_network_kernels {

// Each thread stages four samples of every row.
constexpr int THREADS = 128, STAGED_SAMPLES = 4 * THREADS;
constexpr int LANE_ROWS = 8, TILE_ROWS = 2 * LANE_ROWS;

struct Tiling : FilterBand {
    int32_t tile_samples;
    Divider tiles_across;
};

using StagedRow = uint32_t[STAGED_SAMPLES];

// The four samples from `first` of each row from `top`, with the edges repeated.
template <class T, int ROWS>
__device__ void load_quads(const Tiling &job, int top, int first, Words<sizeof(T)> (&quads)[ROWS]) {
    auto row = [&](int i) { return job.in + int64_t(min(max(top, -i), job.in_rows - 1 - i) + i) * job.stride; };
    if (first >= 0 && first + 4 <= job.samples) {
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            quads[i] = load_unaligned<sizeof(T)>(row(i) + first * int(sizeof(T)));
        return;
    }
    int at[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int channel = (first + i + MAX_UNROLLED_RADIUS * job.channels) % job.channels;
        at[i] = min(max(first + i, channel), job.samples - job.channels + channel);
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        quads[i] =
            make_words<T, sizeof(T)>([&](int s) { return __ldg(reinterpret_cast<const T *>(row(i)) + at[s]); });
}

// A byte fills both halves of its lane, which orders the same.
template <class T, int RADIUS>
__device__ void stage_tile(const Tiling &job, int top, int left, StagedRow *staged) {
    int first = left - RADIUS * job.channels + 4 * int(threadIdx.x);
    if (first >= job.samples + RADIUS * job.channels) return;
    Words<sizeof(T)> quads[TILE_ROWS + 2 * RADIUS];
    load_quads<T>(job, top + job.top - RADIUS, first, quads);
#pragma unroll
    for (int i = 0; i < LANE_ROWS + 2 * RADIUS; i++) {
        auto lanes = [&](int s) {
            int word = s * int(sizeof(T)) / 4;
            return __byte_perm(quads[i].at[word], quads[i + LANE_ROWS].at[word],
                               sizeof(T) == 1 ? 0x4400 + 0x1111 * s : 0x5410 + 0x2222 * (s % 2));
        };
        reinterpret_cast<uint4 *>(staged[i])[threadIdx.x] = make_uint4(lanes(0), lanes(1), lanes(2), lanes(3));
    }
}

template <int RADIUS>
__device__ Words<LANE_ROWS> column_medians(const StagedRow *staged, int column, int channels, int shift) {
    constexpr int SIDE = 2 * RADIUS + 1;
    Words<SIDE> rows[LANE_ROWS + 2 * RADIUS];
#pragma unroll
    for (int y = 0; y < LANE_ROWS + 2 * RADIUS; y++) {
#pragma unroll
        for (int x = 0; x < SIDE; x++)
            rows[y].at[x] = staged[y][column + x * channels] << shift;
        rows[y] = sorted(rows[y]);
    }
    Words<LANE_ROWS> medians;
    select_medians<LANE_ROWS>(rows, medians.at);
    return medians;
}

template <class T>
__device__ void store_tile(const Tiling &job, int top, int left, int samples,
                           const T (*results)[STAGED_SAMPLES]) {
    uint8_t *out = job.out + int64_t(top) * job.stride + left * int(sizeof(T));
    int size = samples * int(sizeof(T)), rows = min(TILE_ROWS, job.out_rows - top);
    for (int row = threadIdx.x / WARP; row < rows; row += THREADS / WARP) {
        uint8_t *to = out + int64_t(row) * job.stride;
        if (job.stride % PACK_BYTES != 0) {
            store_row(to, reinterpret_cast<const uint32_t *>(results[row]), size);
            continue;
        }
#pragma unroll
        for (int part = 0; part < STAGED_SAMPLES * int(sizeof(T)) / PACK_BYTES; part += WARP) {
            int pack = part + threadIdx.x % WARP;
            if (pack * PACK_BYTES < size)
                reinterpret_cast<uint4 *>(to)[pack] = reinterpret_cast<const uint4 *>(results[row])[pack];
        }
    }
}

template <class T, int RADIUS>
__global__ void __launch_bounds__(THREADS) median_network(Tiling job) {
    auto *staged = dynamic_shared<StagedRow>();
    auto *results = reinterpret_cast<T(*)[STAGED_SAMPLES]>(staged + LANE_ROWS + 2 * RADIUS);
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int top = place.whole * TILE_ROWS, left = place.rest * job.tile_samples;
    int samples = min(job.tile_samples, job.samples - left);
    stage_tile<T, RADIUS>(job, top, left, staged);
    __syncthreads();
#pragma unroll 1
    for (int column = threadIdx.x; column < samples; column += THREADS) {
#pragma unroll 1
        for (int pass = 0; pass < LANE_PASSES; pass++) {
            auto medians = column_medians<RADIUS>(staged, column, job.channels, 16 * pass);
#pragma unroll
            for (int i = 0; i < LANE_ROWS; i++) {
                if (LANE_PASSES == 1) results[i][column] = T(medians.at[i]);
                results[i + (1 - pass) * LANE_ROWS][column] = T(medians.at[i] >> 16);
            }
        }
    }
    __syncthreads();
    store_tile(job, top, left, samples, results);
}

} // namespace median_network_kernels

Status launch_median_network(const Band *band, Error *error) {
    using namespace median_network_kernels;
    const Shape &shape = band->stage->in;
    int radius = median_radius(band->stage);
    int tile_samples = (STAGED_SAMPLES - 2 * radius * shape.channels) / PACK_BYTES * PACK_BYTES;
    int64_t across = ceil_div(row_samples(&shape), tile_samples);
    Tiling job = {filter_band(band), tile_samples, Divider(across)};
    Grid grid = {across * ceil_div(job.out_rows, TILE_ROWS), THREADS,
                 (LANE_ROWS + 2 * radius) * int64_t(sizeof(StagedRow)) +
                     TILE_ROWS * STAGED_SAMPLES * sample_bytes(shape.type)};
    return with_sample(shape, [&](auto sample) {
        return with_constant<1, 2, 3, MAX_UNROLLED_RADIUS>(radius, [&](auto constant) {
            return launch(median_network<decltype(sample), constant>, grid, stream_of(band), error, job);
        });
    });
}
