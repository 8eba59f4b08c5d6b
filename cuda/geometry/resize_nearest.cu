// resize --filter nearest: each output byte is written once, from the pixel that a table names.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pixel_words.cuh"

extern "C" {
#include "ops/geometry/resize/nearest.h"
}

template <int PIXEL>
struct PickedPixels : GatherSource {
    InputRows rows;
    const int32_t *columns, *picked; // `picked` starts at the band's first row
    int32_t top;                     // the input row that `rows` starts with

    __device__ const uint8_t *source_row(uint32_t row) const {
        return rows[__ldg(picked + row) - top];
    }

    __device__ uint4 pack(uint32_t row, uint32_t offset) const {
        constexpr int WORDS = (PACK_BYTES + MAX_PHASE<PIXEL> + 3) / 4;
        constexpr int PIXELS = (4 * WORDS + PIXEL - 1) / PIXEL, EACH = (PIXEL + 3) / 4;
        const uint8_t *in = source_row(row);
        const int32_t *column = columns + offset / PIXEL;
        Words<PIXELS * EACH> pixels;
#pragma unroll
        for (int i = 0; i < PIXELS; i++) {
            auto words = load_pixel_words<PIXEL>(in + __ldg(column + i));
#pragma unroll
            for (int w = 0; w < EACH; w++)
                pixels.at[i * EACH + w] = words.at[w];
        }
        auto packed = permute_bytes<WORDS>(pixels, [](int i) { return i / PIXEL * 4 * EACH + i % PIXEL; });
        return pack_at(packed, MAX_PHASE<PIXEL> ? offset % PIXEL : 0);
    }

    __device__ uint32_t byte(uint32_t row, uint32_t offset) const {
        return __ldg(source_row(row) + __ldg(columns + offset / PIXEL) + offset % PIXEL);
    }
};

static Status launch_nearest(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    return with_pixel_bytes(stage->in, [&](auto pixel) {
        PickedPixels<pixel> source = {{},
                                      {band->in, int32_t(row_bytes(&stage->in))},
                                      static_cast<const int32_t *>(band->table),
                                      picked_rows(stage, band->table) + band->out_rows.first,
                                      int32_t(band->in_rows.first)};
        return launch_gather(band, source, error);
    });
}

LAUNCHER(nearest_op, launch_nearest);
