// reflect: one read and one write of each byte. Pixels are reversed in registers.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/geometry/reflect.h"
}

template <int PIXEL>
struct MirroredRows : GatherSource {
    InputRows rows;
    uint32_t row_size;

    // The whole pixels that a pack can touch.
    static constexpr int SPAN = (PACK_BYTES + MAX_PHASE<PIXEL> + PIXEL - 1) / PIXEL * PIXEL;

    __device__ uint4 pack(uint32_t row, uint32_t offset) const {
        uint32_t phase = MAX_PHASE<PIXEL> ? offset % PIXEL : 0;
        auto pixels = load_unaligned<(SPAN + 3) / 4>(rows[row] + int32_t(row_size - (offset - phase) - SPAN));
        auto mirrored = permute_bytes<(PACK_BYTES + MAX_PHASE<PIXEL> + 3) / 4>(
            pixels, [](int i) { return max(SPAN - PIXEL - i / PIXEL * PIXEL, 0) + i % PIXEL; });
        return pack_at(mirrored, phase);
    }

    __device__ uint32_t byte(uint32_t row, uint32_t offset) const {
        return __ldg(rows[row] + (row_size - PIXEL - offset / PIXEL * PIXEL + offset % PIXEL));
    }
};

static Status launch_reflect(const Band *band, Error *error) {
    const auto *axes = static_cast<const ReflectParams *>(band->stage->params);
    if (axes->method.index != MOVE_DEFAULT) return reflect_by_method(band, error);
    int32_t size = int32_t(row_bytes(&band->stage->in));
    InputRows rows = {band->in, size};
    if (axes->top_bottom) rows = {band_in_row(band, band->in_rows.end - 1), -size};
    if (!axes->left_right) return launch_gather(band, CopiedRows{{}, rows}, error);
    return with_pixel_bytes(band->stage->in, [&](auto pixel) {
        return launch_gather(band, MirroredRows<pixel>{{}, rows, uint32_t(size)}, error);
    });
}

LAUNCHER(reflect_op, launch_reflect);
