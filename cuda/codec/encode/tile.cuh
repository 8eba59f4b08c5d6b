// How the JPEG encoder divides a picture.
//
// A scan is a row-by-row series of units (the standard's MCUs). A unit is the 8x8 blocks that cover one patch
// of the picture: those of luma, then one of Cb and one of Cr. A tile is the run of units that one group of
// threads encodes, with a thread for each block.
//
// A block's first coefficient, its DC, is coded as a difference from the block before. So that it need not wait
// for its neighbour, a tile starts with the last unit of the tile before, which it transforms and does not
// code.
#pragma once

#include "cuda/core/launch.cuh"

namespace jpeg_encoder {

constexpr int SIDE = 8, AREA = SIDE * SIDE;

// Three warps hold whole units of 1, 3, 4 or 6 blocks, and their shared memory leaves room for other tiles.
constexpr int TILE_BLOCKS = 96;

// Samples at first, and coefficients later. The two spare numbers start each block in another bank.
using Block = int16_t[AREA + 2];

struct Picture {
    const uint8_t *pixels;
    int width, height;
    int units_across, units;
};

// One chroma sample stands for ACROSS by DOWN pixels.
template <int CHANNELS_, int ACROSS_, int DOWN_>
struct Sampling {
    static constexpr int CHANNELS = CHANNELS_, ACROSS = ACROSS_, DOWN = DOWN_;
    static constexpr int LUMA_BLOCKS = ACROSS * DOWN, UNIT_BLOCKS = LUMA_BLOCKS + CHANNELS - 1;
    static constexpr int TILE_UNITS = TILE_BLOCKS / UNIT_BLOCKS, CODED_UNITS = TILE_UNITS - 1;
};

struct Corner {
    int x, y;
};

// The unit's top left pixel.
template <class S>
__device__ Corner unit_corner(const Picture &picture, int unit) {
    return {unit % picture.units_across * SIDE * S::ACROSS, unit / picture.units_across * SIDE * S::DOWN};
}

__device__ inline bool has_unit(const Picture &picture, int unit) {
    return unit >= 0 && unit < picture.units;
}

} // namespace jpeg_encoder
