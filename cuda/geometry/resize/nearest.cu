// resize --filter nearest. A block picks the pixels of a tile into shared memory, and writes them from there. A
// thread has the same four columns in each row, so it looks them up only once.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pixel_words.cuh"
#include "cuda/core/store_row.cuh"

extern "C" {
#include "ops/geometry/resize/nearest.h"
}

namespace resize_nearest_kernels {

constexpr int THREADS = 128, QUAD = 4, TILE_WIDTH = QUAD * THREADS;
static_assert(QUAD <= PICK_MARGIN);

template <int PIXEL>
constexpr int TILE_ROWS = PIXEL <= 4 ? 8 : 4;

struct Picking {
    const uint8_t *in;
    uint8_t *out;
    const int32_t *columns, *rows; // `rows` starts at the band's first
    int32_t in_stride, in_top, out_width, out_rows;
    Divider tiles_across;
};

template <int PIXEL>
__global__ void __launch_bounds__(THREADS) pick_pixels(Picking job) {
    constexpr int ROWS = TILE_ROWS<PIXEL>, TEAM = THREADS / ROWS, EACH = (PIXEL + 3) / 4;
    __shared__ uint32_t tile[ROWS][THREADS * PIXEL + 1];
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int top = place.whole * ROWS, left = place.rest * TILE_WIDTH;
    if (int x = left + QUAD * threadIdx.x; x < job.out_width) {
        Words<QUAD> columns = load_packs<1>(reinterpret_cast<const uint4 *>(job.columns + x));
#pragma unroll
        for (int y = 0; y < ROWS; y++) {
            int source = __ldg(job.rows + top + min(y, job.out_rows - 1 - top)) - job.in_top;
            Words<QUAD * EACH> pixels;
#pragma unroll
            for (int i = 0; i < QUAD; i++) {
                auto pixel = load_pixel_words<PIXEL>(job.in + int64_t(source) * job.in_stride + columns.at[i]);
#pragma unroll
                for (int w = 0; w < EACH; w++)
                    pixels.at[i * EACH + w] = pixel.at[w];
            }
            auto packed = permute_bytes<PIXEL>(pixels, [](int i) { return i / PIXEL * 4 * EACH + i % PIXEL; });
#pragma unroll
            for (int w = 0; w < PIXEL; w++)
                tile[y][threadIdx.x * PIXEL + w] = packed.at[w];
        }
    }
    __syncthreads();
    if (int y = threadIdx.x / TEAM; y < job.out_rows - top)
        store_row_part<TEAM>(job.out + (int64_t(top + y) * job.out_width + left) * PIXEL, tile[y], 0,
                             min(TILE_WIDTH, job.out_width - left) * PIXEL);
}

static Status launch_nearest(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    int64_t across = ceil_div(stage->out.width, TILE_WIDTH);
    Picking job = {band->in,
                   band->out,
                   static_cast<const int32_t *>(band->table),
                   picked_rows(stage, band->table) + band->out_rows.first,
                   int32_t(row_bytes(&stage->in)),
                   int32_t(band->in_rows.first),
                   int32_t(stage->out.width),
                   int32_t(row_count(band->out_rows)),
                   Divider(across)};
    return with_pixel_bytes(stage->in, [&](auto pixel) {
        return launch(pick_pixels<pixel>, {across * ceil_div(job.out_rows, TILE_ROWS<pixel>), THREADS},
                      stream_of(band), error, job);
    });
}

LAUNCHER(nearest_op, launch_nearest);

} // namespace resize_nearest_kernels
