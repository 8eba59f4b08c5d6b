// transpose: one read and one write of each byte, both along rows. A thread turns 4x4 pixels in registers,
// and a block turns its tile by way of shared memory.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/store_row.cuh"

extern "C" {
#include "ops/geometry/transpose.h"
}

namespace transpose_kernels {

constexpr int TEAM = 8, SECTOR_BYTES = 32;

// Of the input. Larger tiles measured slower.
template <int PIXEL>
struct TileSize {
    static constexpr int ROWS = PIXEL == 1 ? 256 : PIXEL == 2 ? 128 : 64, COLUMNS = PIXEL <= 4 ? 64 : 32;
    static constexpr int THREADS = 4 * COLUMNS;
};

struct Transposition {
    InputRows in; // from the band's first column
    uint8_t *out; // the row for that column
    int32_t out_stride, in_rows, in_columns;
    int32_t tile_step; // in input rows; tiles overlap if that is less than they hold
    Divider tiles_across;
};

// A tile's part of an output row starts and ends at a sector of memory, because sectors that two blocks share
// are slow to write. For that, tiles overlap where the rows are not aligned.
template <int PIXEL, class Tile = TileSize<PIXEL>>
__global__ void __launch_bounds__(Tile::THREADS) transpose(Transposition job) {
    constexpr int QUADS_ACROSS = Tile::COLUMNS / 4, QUADS_DOWN = Tile::ROWS / 4, THREADS = Tile::THREADS;
    // Column c is kept at [c % 4][c / 4]. The odd row length spreads a warp's stores over the banks.
    __shared__ uint32_t tile[4][QUADS_ACROSS][QUADS_DOWN * PIXEL + 1];
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int top = place.whole * job.tile_step, left = place.rest * Tile::COLUMNS;
    int rows = min(Tile::ROWS, job.in_rows - top), columns = min(Tile::COLUMNS, job.in_columns - left);

    int quad_x = threadIdx.x % QUADS_ACROSS;
#pragma unroll
    for (int step = 0; step < QUADS_ACROSS * QUADS_DOWN / THREADS; step++) {
        int quad_y = threadIdx.x / QUADS_ACROSS + step * (THREADS / QUADS_ACROSS);
        Words<4 * PIXEL> quad;
#pragma unroll
        for (int r = 0; r < 4; r++) {
            auto row = load_unaligned<PIXEL>(job.in[top + min(4 * quad_y + r, rows - 1)] +
                                             (left + min(4 * quad_x, columns)) * PIXEL);
#pragma unroll
            for (int w = 0; w < PIXEL; w++)
                quad.at[r * PIXEL + w] = row.at[w];
        }
        auto turned = permute_bytes<4 * PIXEL>(
            quad, [](int i) { return (i / PIXEL % 4 * 4 + i / PIXEL / 4) * PIXEL + i % PIXEL; });
#pragma unroll
        for (int w = 0; w < 4 * PIXEL; w++)
            tile[w / PIXEL][quad_x][quad_y * PIXEL + w % PIXEL] = turned.at[w];
    }
    __syncthreads();

    for (int column = threadIdx.x / TEAM; column < columns; column += THREADS / TEAM) {
        uint8_t *out = job.out + int64_t(left + column) * job.out_stride + top * PIXEL;
        auto next_sector = [&](int at) {
            return min(at + (-int(reinterpret_cast<uintptr_t>(out) + at) & (SECTOR_BYTES - 1)), rows * PIXEL);
        };
        store_row_part<TEAM>(out, tile[column % 4][column / 4], top == 0 ? 0 : next_sector(0),
                             next_sector(job.tile_step * PIXEL));
    }
}

template <int PIXEL, class Tile = TileSize<PIXEL>>
static Status launch_tiles(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    const auto *params = static_cast<const TransposeParams *>(stage->params);
    int32_t in_stride = int32_t(row_bytes(&stage->in)), out_stride = int32_t(row_bytes(&stage->out));
    int64_t first_y = params->from_right ? band->out_rows.end - 1 : band->out_rows.first,
            columns = row_count(band->out_rows);
    const uint8_t *corner = band_in_row(band, params->upwards ? stage->in.height - 1 : 0) +
                            transposed_column(stage, first_y) * PIXEL;
    bool is_aligned = (reinterpret_cast<uintptr_t>(band->out) | out_stride) % SECTOR_BYTES == 0;
    int32_t step = Tile::ROWS - (is_aligned ? 0 : int32_t(ceil_div(SECTOR_BYTES - 1, PIXEL)));
    int64_t across = ceil_div(columns, Tile::COLUMNS), down = ceil_div(stage->in.height, step);
    Transposition job = {{corner, params->upwards ? -in_stride : in_stride},
                         band_out_row(band, first_y),
                         params->from_right ? -out_stride : out_stride,
                         int32_t(stage->in.height),
                         int32_t(columns),
                         step,
                         Divider(across)};
    return launch(transpose<PIXEL>, {across * down, Tile::THREADS}, stream_of(band), error, job);
}

static Status launch_transpose(const Band *band, Error *error) {
    return with_pixel_bytes(band->stage->in, [&](auto pixel) { return launch_tiles<pixel>(band, error); });
}

LAUNCHER(transpose_op, launch_transpose);

} // namespace transpose_kernels
