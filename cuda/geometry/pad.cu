// pad and extent: one read of the image and one write of the canvas.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/geometry/pad.h"
}

template <int PIXEL>
struct PaddedRows {
    InputRows rows;
    int32_t top, row_count, left; // where the band's input lies in its output, in rows and in bytes
    Words<6> border;

    __device__ bool touches_image(uint32_t row, uint32_t offset, int size) const {
        int32_t x = int32_t(offset) - left;
        return row - top < uint32_t(row_count) && x > -size && x < rows.stride;
    }

    __device__ bool covers(uint32_t row, uint32_t offset) const {
        int32_t x = int32_t(offset) - left;
        return !touches_image(row, offset, PACK_BYTES) || (x >= 0 && x + PACK_BYTES <= rows.stride);
    }

    __device__ uint4 pack(uint32_t row, uint32_t offset) const {
        bool inside = touches_image(row, offset, PACK_BYTES);
        uint4 copied =
            load_unaligned<4>(inside ? rows[row - top] + (int32_t(offset) - left) : rows.first).pack();
        return inside ? copied : pack_at(border, MAX_PHASE<PIXEL> ? offset % PIXEL : 0);
    }

    __device__ uint32_t byte(uint32_t row, uint32_t offset) const {
        if (touches_image(row, offset, 1)) return __ldg(rows[row - top] + (offset - left));
        return __byte_perm(border.at[0], border.at[1], offset % PIXEL) & 0xff;
    }
};

static Status launch_canvas(const Band *band, Error *error) {
    const auto *canvas = static_cast<const CanvasParams *>(band->stage->params);
    const Shape &in = band->stage->in;
    return with_pixel_bytes(in, [&](auto pixel) {
        PaddedRows<pixel> source = {{band->in, int32_t(row_bytes(&in))},
                                    int32_t(canvas->at.y + band->in_rows.first - band->out_rows.first),
                                    int32_t(row_count(band->in_rows)),
                                    int32_t(canvas->at.x * pixel)};
        fill_pixels(reinterpret_cast<uint8_t *>(&source.border), int(sizeof source.border) / pixel,
                    &canvas->pixel, pixel);
        return launch_gather(band, source, error);
    });
}

LAUNCHER(canvas_op, launch_canvas);
