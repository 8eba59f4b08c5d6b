// The JPEG encoder's first step: from pixels to blocks of Y, Cb and Cr, rounded as libjpeg-turbo rounds them.
#pragma once

#include "cuda/codec/encode/tile.cuh"

namespace jpeg_encoder {

struct YCbCr {
    int y, cb, cr;
};

// JFIF's weights in 16-bit fixed point. The results are centred on 0, as the transform wants them.
template <int CHANNELS>
__device__ YCbCr load_pixel(const Picture &picture, int x, int y) {
    constexpr int HALF = 1 << 15, MIDDLE = 128;
    const uint8_t *pixel = picture.pixels + (int64_t(y) * picture.width + x) * CHANNELS;
    if constexpr (CHANNELS == 1) {
        return {__ldg(pixel) - MIDDLE, 0, 0};
    } else {
        int r = __ldg(pixel), g = __ldg(pixel + 1), b = __ldg(pixel + 2);
        return {((19595 * r + 38470 * g + 7471 * b + HALF) >> 16) - MIDDLE,
                (-11059 * r - 21709 * g + 32768 * b + HALF - 1) >> 16,
                (32768 * r - 27439 * g - 5329 * b + HALF - 1) >> 16};
    }
}

// The mean of COUNT samples. Halves round down in even columns and up in odd ones, so that colours do not
// drift.
template <int COUNT>
__device__ int16_t mean_in_column(int sum, int column) {
    return int16_t(COUNT == 1 ? sum : (sum + COUNT / 2 - 1 + column % 2) >> (COUNT / 2));
}

// Fills in one chroma sample of a unit, and the luma samples of the same pixels.
//
// Past the right edge the last pixel repeats. Past the bottom each component repeats its own last row, which
// for chroma may be the mean of two rows of pixels.
template <class S>
__device__ void load_cell(const Picture &picture, Corner corner, int column, int row, Block *unit) {
    int top = corner.y + row * S::DOWN, last_top = (picture.height - 1) / S::DOWN * S::DOWN, cb = 0, cr = 0;
#pragma unroll
    for (int dx = 0; dx < S::ACROSS; dx++) {
        int x = column * S::ACROSS + dx;
        YCbCr pixels[S::DOWN];
#pragma unroll
        for (int dy = 0; dy < S::DOWN; dy++) {
            pixels[dy] = load_pixel<S::CHANNELS>(picture, min(corner.x + x, picture.width - 1),
                                                 min(min(top, last_top) + dy, picture.height - 1));
            cb += pixels[dy].cb;
            cr += pixels[dy].cr;
        }
#pragma unroll
        for (int dy = 0; dy < S::DOWN; dy++) {
            int y = row * S::DOWN + dy;
            unit[y / SIDE * S::ACROSS + x / SIDE][y % SIDE * SIDE + x % SIDE] =
                int16_t(top > last_top ? pixels[S::DOWN - 1].y : pixels[dy].y);
        }
    }
    if constexpr (S::CHANNELS > 1) {
        unit[S::LUMA_BLOCKS][row * SIDE + column] = mean_in_column<S::LUMA_BLOCKS>(cb, column);
        unit[S::LUMA_BLOCKS + 1][row * SIDE + column] = mean_in_column<S::LUMA_BLOCKS>(cr, column);
    }
}

// All threads together fill the tile's blocks. Neighbouring threads take neighbouring columns, so that a warp
// reads a stretch of one row at a time.
template <class S>
__device__ void load_samples(const Picture &picture, int first_unit, Block *blocks) {
    for (int column = threadIdx.x; column < S::TILE_UNITS * SIDE; column += TILE_BLOCKS) {
        int unit = column / SIDE;
        if (!has_unit(picture, first_unit + unit)) continue;
        Corner corner = unit_corner<S>(picture, first_unit + unit);
#pragma unroll
        for (int row = 0; row < SIDE; row++)
            load_cell<S>(picture, corner, column % SIDE, row, blocks + unit * S::UNIT_BLOCKS);
    }
}

} // namespace jpeg_encoder
