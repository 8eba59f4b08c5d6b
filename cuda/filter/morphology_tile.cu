// erode and dilate of a small radius: one read and one write of each byte. A thread takes a column of ints
// down a tile into shared memory, and then a warp takes each row across.
#include "cuda/filter/morphology_tile.cuh"

#include "cuda/core/divider.cuh"
#include "cuda/core/store_row.cuh"
#include "cuda/filter/least.cuh"

extern "C" {
#include "ops/filter/morphology.h"
}

namespace morphology_tile_kernels {

constexpr int TILE_ROWS = 24, TILE_THREADS = WARP * PACK_BYTES / 4;

// The packs at either side of a tile that are only read, and the bytes between them.
template <int REACH>
constexpr int HALO = (REACH + PACK_BYTES - 1) / PACK_BYTES;
template <int REACH>
constexpr int TILE_BYTES = (WARP - 2 * HALO<REACH>)*PACK_BYTES;

struct Tiling {
    ClampedRows in;
    uint8_t *out;
    int32_t first_row, rows; // of the output; the first is counted from the input's
    Divider tiles_across;
};

template <class T, int RADIUS>
__device__ void erode_column(const ClampedRows &in, int64_t top, int offset, uint32_t *column) {
    // Bytes outside the row become all ones, which never win.
    int size = int(in.stride), inside = offset < 0 ? 0 : min(max(size - offset, 0), 4);
    uint32_t outside = inside == 4 ? 0 : ~0U << 8 * inside;
    RowWalk walk(in, top - RADIUS, inside ? offset : 0);
    Least<T> rows[TILE_ROWS + 2 * RADIUS];
#pragma unroll
    for (int y = 0; y < TILE_ROWS + 2 * RADIUS; y++)
        rows[y] = Least<T>::of(in.load<1>(walk[y]).at[0] | outside);
#pragma unroll
    for (int y = 0; y < TILE_ROWS; y += 2) {
        Least<T> common = rows[y + 1];
#pragma unroll
        for (int i = 2; i <= 2 * RADIUS; i++)
            common = common.with(rows[y + i]);
        column[y * TILE_THREADS] = common.with(rows[y]).word();
        column[(y + 1) * TILE_THREADS] = common.with(rows[y + 2 * RADIUS + 1]).word();
    }
}

// `packs` starts with the left halo.
template <class T, int PIXEL, int RADIUS>
__device__ uint4 erode_pack(const uint4 *packs, uint32_t flip) {
    constexpr int SIDE = HALO<PIXEL * RADIUS>;
    uint32_t near[4 * (2 * SIDE + 1)];
#pragma unroll
    for (int p = 0; p <= 2 * SIDE; p++) {
        uint4 pack = packs[p];
        near[4 * p] = pack.x, near[4 * p + 1] = pack.y, near[4 * p + 2] = pack.z, near[4 * p + 3] = pack.w;
    }
    Words<4> result;
#pragma unroll
    for (int w = 0; w < 4; w++) {
        auto least = Least<T>::of(near[4 * SIDE + w]);
#pragma unroll
        for (int x = -RADIUS; x <= RADIUS; x++) {
            int at = SIDE * PACK_BYTES + 4 * w + x * PIXEL;
            uint32_t word =
                at % 4 ? __funnelshift_r(near[at / 4], near[(at + 3) / 4], at % 4 * 8) : near[at / 4];
            if (x != 0) least = least.with(Least<T>::of(word));
        }
        result.at[w] = least.word() ^ flip;
    }
    return result.pack();
}

template <class T, int PIXEL, int RADIUS>
__global__ void __launch_bounds__(TILE_THREADS) erode_tile(Tiling job) {
    constexpr int REACH = PIXEL * RADIUS;
    __shared__ uint4 tile[TILE_ROWS][WARP];
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int top = place.whole * TILE_ROWS, left = place.rest * TILE_BYTES<REACH>;
    erode_column<T, RADIUS>(job.in, job.first_row + top, left - HALO<REACH> * PACK_BYTES + 4 * int(threadIdx.x),
                            reinterpret_cast<uint32_t *>(tile) + threadIdx.x);
    __syncthreads();

    int lane = threadIdx.x % WARP, size = min(TILE_BYTES<REACH>, int(job.in.stride) - left);
    bool has_pack = lane * PACK_BYTES < size;
#pragma unroll 1
    for (int y = threadIdx.x / WARP; y < min(TILE_ROWS, job.rows - top); y += TILE_THREADS / WARP) {
        uint8_t *out = job.out + int64_t(top + y) * int(job.in.stride) + left;
        uint4 pack = erode_pack<T, PIXEL, RADIUS>(tile[y] + (has_pack ? lane : 0), job.in.flip);
        if (job.in.stride % PACK_BYTES == 0) {
            if (has_pack) reinterpret_cast<uint4 *>(out)[lane] = pack;
            continue;
        }
        __syncwarp();
        tile[y][lane] = pack;
        __syncwarp();
        store_row(out, reinterpret_cast<const uint32_t *>(tile[y]), size);
    }
}

} // namespace morphology_tile_kernels

Status launch_morphology_tile(const Band *band, Error *error) {
    using namespace morphology_tile_kernels;
    const Shape &shape = band->stage->in;
    const auto *params = static_cast<const MorphologyParams *>(band->stage->params);
    int64_t rows = row_count(band->out_rows);
    return with_layout<1, 2, 3, 4>(shape, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return with_constant<1, 2, MAX_TILE_RADIUS>(params->radius, [&](auto radius) {
            constexpr int PIXEL = decltype(channels)::value * sizeof(T), RADIUS = decltype(radius)::value;
            int64_t across = ceil_div(row_bytes(&shape), TILE_BYTES<PIXEL * RADIUS>);
            Tiling job = {input_rows(band, params->greatest), band->out,
                          int32_t(band->out_rows.first - band->in_rows.first), int32_t(rows), Divider(across)};
            return launch(erode_tile<T, PIXEL, RADIUS>, {across * ceil_div(rows, TILE_ROWS), TILE_THREADS},
                          stream_of(band), error, job);
        });
    });
}
