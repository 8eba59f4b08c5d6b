// 16-bit medians of middling radius. A block sorts the samples of a tile once. Each column and each row of its
// output then gets a mask, with a bit for each place in that order, set where the sample lies within the
// radius. A window is the AND of two masks, and its median is found by counting bits. The time does not depend
// on the picture.
#include "cuda/core/divider.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/filter/median.cuh"

#ifdef __CUDACC__
#include <cub/block/block_radix_sort.cuh>
#endif

namespace median_ranks_kernels {

constexpr int SIDE = 64, SAMPLES = SIDE * SIDE, THREADS = 256, EACH = SAMPLES / THREADS;
constexpr int MASK_WORDS = SAMPLES / 32, MASK_PACKS = MASK_WORDS / 4;
static_assert(2 * MAX_RANKED_RADIUS < SIDE && THREADS == 2 * MASK_WORDS);

// A key has the sample in its lower half, and the sample's place in the tile above that.
using Sort = cub::BlockRadixSort<uint32_t, THREADS, EACH>;

// The spare pack keeps neighbouring masks in different banks.
union Mask {
    uint4 packs[MASK_PACKS + 1];
    uint32_t words[MASK_WORDS];
};

struct RankedTiles {
    MedianPlane plane;
    uint8_t *out;
    RowRange out_rows;
    int32_t sample_bits;
    Divider side, tiles_across; // of the output; each channel has tiles of its own
};

// Where the set bit lies that has `rank` others below it.
__device__ static uint32_t find_bit(uint32_t bits, uint32_t rank) {
    uint32_t place = 0;
#pragma unroll
    for (int width = 16; width > 0; width /= 2) {
        uint32_t below = __popc(bits >> place & ((1 << width) - 1));
        if (below <= rank) rank -= below, place += width;
    }
    return place;
}

// The same for the bits that both masks have.
__device__ static uint32_t find_common_bit(const Mask &a, const Mask &b, uint32_t rank) {
    int word = 0;
    for (;; word += 8) {
        uint32_t count = 0;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            uint4 p = a.packs[word / 4 + i], q = b.packs[word / 4 + i];
            count += __popc(p.x & q.x) + __popc(p.y & q.y) + __popc(p.z & q.z) + __popc(p.w & q.w);
        }
        if (count > rank) break;
        rank -= count;
    }
    for (;; word++) {
        uint32_t bits = a.words[word] & b.words[word], count = __popc(bits);
        if (count > rank) return 32 * word + find_bit(bits, rank);
        rank -= count;
    }
}

// `masks` are those of the columns, and then those of the rows. A sample's bit is flipped in the first mask
// that has it and in the first that no longer does, and a running XOR then fills in those between.
__device__ static void make_masks(Mask *masks, const uint32_t (&keys)[EACH], int side) {
    for (int i = threadIdx.x; i < 2 * side * (MASK_PACKS + 1); i += THREADS)
        reinterpret_cast<uint4 *>(masks)[i] = make_uint4(0, 0, 0, 0);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2 * EACH; i++) {
        int axis = i % 2, place = keys[i / 2] >> 16, at = axis ? place / SIDE : place % SIDE;
        uint32_t word = threadIdx.x * EACH / 32, bit = 1U << (threadIdx.x * EACH % 32 + i / 2);
        atomicXor(&masks[axis * side + max(at - (SIDE - side), 0)].words[word], bit);
        if (at + 1 < side) atomicXor(&masks[axis * side + at + 1].words[word], bit);
    }
    __syncthreads();
    Mask *mask = masks + threadIdx.x / MASK_WORDS * side;
    uint32_t running = 0;
    for (int i = 0; i < side; i++)
        running = mask[i].words[threadIdx.x % MASK_WORDS] ^= running;
    __syncthreads();
}

static __global__ void __launch_bounds__(THREADS, 3) median_ranks(RankedTiles job) {
    uint16_t *sorted = dynamic_shared<uint16_t>();
    auto *masks = reinterpret_cast<Mask *>(sorted + SAMPLES); // the sort has this room first
    const MedianPlane &plane = job.plane;
    Quotient tile = job.tiles_across.divide(blockIdx.x);
    int side = job.side.divisor, channel = tile.rest % plane.channels, left = tile.rest / plane.channels * side;
    int64_t top = job.out_rows.first + int64_t(tile.whole) * side;

    uint32_t keys[EACH];
    int column = plane_column(&plane, left - plane.radius + threadIdx.x % SIDE) + channel;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        int place = i * THREADS + threadIdx.x;
        const uint8_t *row = plane_row(&plane, top - plane.radius + place / SIDE);
        keys[i] = place << 16 | __ldg(reinterpret_cast<const uint16_t *>(row) + column);
    }
    Sort(*reinterpret_cast<Sort::TempStorage *>(masks)).Sort(keys, 0, job.sample_bits);
#pragma unroll
    for (int i = 0; i < EACH; i += 8)
        *reinterpret_cast<uint4 *>(sorted + threadIdx.x * EACH + i) =
            make_words<uint16_t, 4>([&](int k) { return keys[i + k]; }).pack();
    __syncthreads();
    make_masks(masks, keys, side);

    for (uint32_t i = threadIdx.x; i < uint32_t(side * side); i += THREADS) {
        Quotient at = job.side.divide(i);
        int64_t x = left + at.rest, y = top + at.whole;
        if (x >= plane.width || y >= job.out_rows.end) continue;
        auto *row = reinterpret_cast<uint16_t *>(job.out + (y - job.out_rows.first) * plane.stride);
        row[x * plane.channels + channel] =
            sorted[find_common_bit(masks[at.rest], masks[side + at.whole], median_rank(plane.radius))];
    }
}

} // namespace median_ranks_kernels

Status launch_median_ranks(const Band *band, Error *error) {
    using namespace median_ranks_kernels;
    MedianPlane plane = median_plane(band, 0);
    int64_t side = SIDE - 2 * plane.radius, across = ceil_div(plane.width, side) * plane.channels;
    RankedTiles job = {plane,          band->out,
                       band->out_rows, 32 - __builtin_clz(band->stage->in.maxval),
                       Divider(side),  Divider(across)};
    Grid grid = {across * ceil_div(row_count(band->out_rows), side), THREADS,
                 SAMPLES * int64_t(sizeof(uint16_t)) +
                     max64(2 * side * sizeof(Mask), sizeof(Sort::TempStorage))};
    return launch(median_ranks, grid, stream_of(band), error, job);
}
