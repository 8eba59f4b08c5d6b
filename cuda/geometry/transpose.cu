// transpose: one read and one write of each byte, both along rows. A thread turns 4x4 pixels in registers,
// and a block turns its tile by way of shared memory.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/store_row.cuh"

extern "C" {
#include "ops/geometry/transpose.h"
}

template <int PIXEL>
constexpr int TILE = PIXEL == 1   ? 128
                     : PIXEL <= 8 ? 64
                                  : 32;
template <int PIXEL>
constexpr int BLOCK_THREADS = PIXEL <= 8 ? 256 : 64;

struct Transposition {
    InputRows in; // from the band's first column
    uint8_t *out; // the row for that column
    int32_t out_stride, in_rows, in_columns;
    Divider tiles_across;
};

template <int PIXEL>
__global__ void __launch_bounds__(BLOCK_THREADS<PIXEL>) transpose(Transposition job) {
    constexpr int SIDE = TILE<PIXEL>, QUADS = SIDE / 4, THREADS = BLOCK_THREADS<PIXEL>;
    // Column c is kept at [c % 4][c / 4]. With the odd row length, a warp's stores meet in no bank.
    __shared__ uint32_t tile[4][QUADS][QUADS * PIXEL + 1];
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int top = place.whole * SIDE, left = place.rest * SIDE;
    int rows = min(SIDE, job.in_rows - top), columns = min(SIDE, job.in_columns - left);

    int quad_x = threadIdx.x % QUADS;
#pragma unroll
    for (int step = 0; step < QUADS * QUADS / THREADS; step++) {
        int quad_y = threadIdx.x / QUADS + step * (THREADS / QUADS);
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

    uint8_t *out = job.out + int64_t(left) * job.out_stride + top * PIXEL;
    if (rows == SIDE && (reinterpret_cast<uintptr_t>(out) | job.out_stride) % PACK_BYTES == 0) {
        constexpr int PACKS = SIDE * PIXEL / PACK_BYTES;
        for (int i = threadIdx.x; i < columns * PACKS; i += THREADS) {
            int column = i / PACKS;
            const uint32_t *words = tile[column % 4][column / 4] + 4 * (i % PACKS);
            reinterpret_cast<uint4 *>(out + int64_t(column) * job.out_stride)[i % PACKS] =
                make_uint4(words[0], words[1], words[2], words[3]);
        }
        return;
    }
    for (int column = threadIdx.x / WARP; column < columns; column += THREADS / WARP)
        store_row(out + int64_t(column) * job.out_stride, tile[column % 4][column / 4], rows * PIXEL);
}

static Status launch_transpose(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    const auto *params = static_cast<const TransposeParams *>(stage->params);
    int32_t in_stride = int32_t(row_bytes(&stage->in)), out_stride = int32_t(row_bytes(&stage->out));
    int64_t first_y = params->from_right ? band->out_rows.end - 1 : band->out_rows.first,
            columns = row_count(band->out_rows);
    return with_pixel_bytes(stage->in, [&](auto pixel) {
        const uint8_t *corner = band_in_row(band, params->upwards ? stage->in.height - 1 : 0) +
                                transposed_column(stage, first_y) * pixel;
        int64_t across = ceil_div(columns, TILE<pixel>);
        Transposition job = {{corner, params->upwards ? -in_stride : in_stride},
                             band_out_row(band, first_y),
                             params->from_right ? -out_stride : out_stride,
                             int32_t(stage->in.height),
                             int32_t(columns),
                             Divider(across)};
        return launch(transpose<pixel>,
                      {across * ceil_div(stage->in.height, TILE<pixel>), BLOCK_THREADS<pixel>}, stream_of(band),
                      error, job);
    });
}

LAUNCHER(transpose_op, launch_transpose);
