// The second step: a thread block decodes the blocks of one tile of the picture into shared memory, upsamples
// the chroma and writes pixels. Neither coefficients nor planes ever reach the card's memory.
#pragma once

#include "cuda/codec/decode/block.cuh"
#include "cuda/core/store_row.cuh"

// A warp makes one row of a tile at a time.
constexpr int LANE_PIXELS = 4, TILE_BLOCKS_ACROSS = WARP * LANE_PIXELS / 8;

// A tile along x or y. Its threads hold the luma blocks row by row, then the blue, and then the red.
struct TileAxis {
    int luma_blocks, chroma_blocks;
    int stretch; // 1 where a chroma sample covers two pixels, else 0
    int margin;  // 1 where those pixels are interpolated, which takes a further chroma block on either side

    __host__ __device__ int chroma_held() const {
        return chroma_blocks + 2 * margin;
    }
};

struct Tiling {
    TileAxis x, y;
    int tiles_across, tiles_down;
    uint32_t first_thread_block; // the one that has the first tile

    int64_t tiles() const {
        return int64_t(tiles_across) * tiles_down;
    }
    __host__ __device__ int luma_threads() const {
        return x.luma_blocks * y.luma_blocks;
    }
    __host__ __device__ int chroma_threads() const {
        return x.chroma_held() * y.chroma_held();
    }
};

// The tallest tiles that have a thread for each block.
inline Tiling plan_tiles(const JpegDecodeParams &params) {
    const JpegDecodeComponent &luma = params.components[0], &chroma = params.components[params.channels - 1];
    Tiling tiling = {};
    tiling.x.stretch = luma.across * luma.side > chroma.across * chroma.side;
    tiling.y.stretch = luma.down * luma.side > chroma.down * chroma.side;
    // libjpeg-turbo repeats samples at an eighth of the size, and where it would stretch rows of one or two.
    bool interpolates = luma.side > 1 && !(tiling.x.stretch && chroma.width <= 2);
    tiling.x.margin = tiling.x.stretch && interpolates;
    tiling.y.margin = tiling.y.stretch && interpolates;

    tiling.x.luma_blocks = TILE_BLOCKS_ACROSS;
    tiling.x.chroma_blocks = TILE_BLOCKS_ACROSS * chroma.across / luma.across;
    tiling.y.chroma_blocks = TILE_THREADS / TILE_BLOCKS_ACROSS + 1;
    do
        tiling.y.luma_blocks = --tiling.y.chroma_blocks * luma.down / chroma.down;
    while (tiling.luma_threads() + (params.channels - 1) * tiling.chroma_threads() > TILE_THREADS);
    tiling.tiles_across = int(ceil_div(params.mcus_across * luma.across, tiling.x.luma_blocks));
    tiling.tiles_down = int(ceil_div(params.mcus_down * luma.down, tiling.y.luma_blocks));
    return tiling;
}

// The blocks that a tile holds of one component.
struct TilePlane {
    int left, top, across; // in blocks
    int first_thread;
    int side, width, height; // as in the component

    __device__ TilePlane(const JpegDecodeParams &params, const Tiling &tiling, int component) {
        uint32_t tile = blockIdx.x - tiling.first_thread_block;
        int tile_x = int(tile % tiling.tiles_across), tile_y = int(tile / tiling.tiles_across);
        bool is_luma = component == 0;
        left = is_luma ? tile_x * tiling.x.luma_blocks : tile_x * tiling.x.chroma_blocks - tiling.x.margin;
        top = is_luma ? tile_y * tiling.y.luma_blocks : tile_y * tiling.y.chroma_blocks - tiling.y.margin;
        across = is_luma ? tiling.x.luma_blocks : tiling.x.chroma_held();
        first_thread = is_luma ? 0 : tiling.luma_threads() + (component - 1) * tiling.chroma_threads();
        const JpegDecodeComponent &own = params.components[component];
        side = own.side, width = own.width, height = own.height;
    }

    // The component's sample (x, y) lies column(x) + row(y) bytes into BlockMemory::rows. Edges repeat.
    __device__ int column(int x) const {
        x = min(max(x, 0), width - 1);
        return ((x >> (__ffs(side) - 1)) - left + first_thread) * PACK_BYTES + (x & (side - 1));
    }
    __device__ int row(int y) const {
        y = min(max(y, 0), height - 1);
        return (((y >> (__ffs(side) - 1)) - top) * across + (y & (side - 1)) * TILE_THREADS) * PACK_BYTES;
    }
};

__device__ inline void decode_own_block(const DecodeJob &job, const Tiling &tiling, BlockMemory &memory) {
    int past_luma = int(threadIdx.x) - tiling.luma_threads();
    int component = past_luma < 0 ? 0 : 1 + past_luma / tiling.chroma_threads();
    if (component >= job.params.channels) return;
    const JpegDecodeComponent &own = job.params.components[component];
    TilePlane plane(job.params, tiling, component);
    int held = int(threadIdx.x) - plane.first_thread;
    int x = plane.left + held % plane.across, y = plane.top + held / plane.across;
    if (x < 0 || y < 0 || x >= job.params.mcus_across * own.across || y >= job.params.mcus_down * own.down)
        return;

    // An MCU has one or two of a component's blocks each way, so a shift divides by their number.
    int x_shift = own.across - 1, y_shift = own.down - 1;
    uint32_t mcu = (y >> y_shift) * job.params.mcus_across + (x >> x_shift);
    uint32_t earlier = component == 0 ? 0 : job.luma_blocks + (component - 1) * job.chroma_blocks;
    uint32_t block = mcu * job.mcu_blocks + earlier + (y & y_shift) * own.across + (x & x_shift);
    if (!decode_block(job, component, block, memory)) job.doubt(JPEG_EXTREME);
}

// A chroma component for a lane's pixels. An interpolated pixel has three parts of the nearer sample to one of
// the farther, and neighbours round in opposite ways. Interpolating across, `columns` are the two samples under
// the pixels with one on either side; otherwise they are each pixel's own.
template <bool ACROSS, bool DOWN>
__device__ void upsample(const uint8_t *near_row, const uint8_t *far_row, const int (&columns)[LANE_PIXELS],
                         int y, int (&out)[LANE_PIXELS]) {
    int sums[LANE_PIXELS];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++)
        sums[i] = DOWN ? 3 * near_row[columns[i]] + far_row[columns[i]] : near_row[columns[i]];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++) {
        int across = 3 * sums[1 + i / 2] + sums[i / 2 + i % 2 * 2];
        out[i] = ACROSS && DOWN ? (across + 8 - i % 2) >> 4
                 : ACROSS       ? (across + 1 + i % 2) >> 2
                 : DOWN         ? (sums[i] + 1 + (y & 1)) >> 2
                                : sums[i];
    }
}

// JFIF's weights, with 16 bits after the point.
__device__ inline uint32_t rgb_sample(int channel, int luma, int blue, int red) {
    int blue_weight = channel == 0 ? 0 : channel == 1 ? -22554 : 116130;
    int red_weight = channel == 0 ? 91881 : channel == 1 ? -46802 : 0;
    return clamp_to_byte(luma + ((blue_weight * (blue - 128) + red_weight * (red - 128) + 32768) >> 16));
}

template <int CHANNELS, bool ACROSS, bool DOWN>
__device__ void write_pixels(const DecodeJob &job, const Tiling &tiling, const BlockMemory &memory,
                             uint32_t *staged, uint8_t *out) {
    const auto *samples = reinterpret_cast<const uint8_t *>(memory.rows);
    TilePlane luma(job.params, tiling, 0), chroma(job.params, tiling, CHANNELS == 1 ? 0 : 1);
    int left = luma.left * luma.side, top = luma.top * luma.side, lane = threadIdx.x % WARP;
    int width = min(tiling.x.luma_blocks * luma.side, luma.width - left);
    int bottom = min(top + tiling.y.luma_blocks * luma.side, luma.height);

    // Lanes past the tile's edge repeat the first, and their pixels are not stored.
    int x = left + (lane * LANE_PIXELS < width ? lane * LANE_PIXELS : 0);
    int luma_columns[LANE_PIXELS], chroma_columns[LANE_PIXELS];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++) {
        luma_columns[i] = luma.column(x + i);
        chroma_columns[i] = chroma.column(ACROSS ? x / 2 - 1 + i : (x + i) >> tiling.x.stretch);
    }

    for (int y = top + int(threadIdx.x / WARP); y < bottom; y += TILE_THREADS / WARP) {
        const uint8_t *luma_row = samples + luma.row(y);
        int blue[LANE_PIXELS] = {}, red[LANE_PIXELS] = {};
        if constexpr (CHANNELS == 3) {
            int near = y >> tiling.y.stretch, to_red = tiling.chroma_threads() * PACK_BYTES;
            const uint8_t *near_row = samples + chroma.row(near);
            const uint8_t *far_row = DOWN ? samples + chroma.row(near + (y & 1 ? 1 : -1)) : near_row;
            upsample<ACROSS, DOWN>(near_row, far_row, chroma_columns, y, blue);
            upsample<ACROSS, DOWN>(near_row + to_red, far_row + to_red, chroma_columns, y, red);
        }
        Words<CHANNELS> pixels = make_words<uint8_t, CHANNELS>([&](int sample) {
            int i = sample / CHANNELS, gray = luma_row[luma_columns[i]];
            return CHANNELS == 1 ? gray : rgb_sample(sample % CHANNELS, gray, blue[i], red[i]);
        });
#pragma unroll
        for (int w = 0; w < CHANNELS; w++)
            staged[lane * CHANNELS + w] = pixels.at[w];
        __syncwarp();
        store_row(out + (int64_t(y) * luma.width + left) * CHANNELS, staged, width * CHANNELS);
        __syncwarp();
    }
}

struct TileMemory {
    BlockMemory blocks;
    uint32_t staged_rows[TILE_THREADS / WARP][3 * WARP + 1];
};

// Every thread calls it, once the whole index is written.
__device__ inline void decode_tile(const DecodeJob &job, const Tiling &tiling, TileMemory &memory,
                                   uint8_t *out) {
    memory.blocks.load(job);
    // The index of a doubtful scan may point anywhere.
    if (__syncthreads_or(threadIdx.x == 0 && *job.note != JPEG_DECODED)) return;
    decode_own_block(job, tiling, memory.blocks);
    __syncthreads();

    uint32_t *staged = memory.staged_rows[threadIdx.x / WARP];
    if (job.params.channels == 1)
        write_pixels<1, false, false>(job, tiling, memory.blocks, staged, out);
    else if (tiling.x.margin && tiling.y.margin)
        write_pixels<3, true, true>(job, tiling, memory.blocks, staged, out);
    else if (tiling.x.margin)
        write_pixels<3, true, false>(job, tiling, memory.blocks, staged, out);
    else if (tiling.y.margin)
        write_pixels<3, false, true>(job, tiling, memory.blocks, staged, out);
    else
        write_pixels<3, false, false>(job, tiling, memory.blocks, staged, out);
}
