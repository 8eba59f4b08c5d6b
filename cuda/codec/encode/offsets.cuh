// Prefix sums that tell the JPEG encoder where output goes: across a tile's threads, and across the tiles of
// one launch.
#pragma once

#include "cuda/codec/encode/tile.cuh"
#include "cuda/core/reduce.cuh"

namespace jpeg_encoder {

struct Share {
    int before, total;
};

// The sum of the amounts of the threads before this one, and that of all. Every thread must call it.
__device__ inline Share share_of_tile(int amount) {
    __shared__ int warp_totals[TILE_BLOCKS / WARP];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, sum = amount;
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += earlier;
    }
    if (lane == WARP - 1) warp_totals[warp] = sum;
    __syncthreads();
    Share share = {sum - amount, 0};
#pragma unroll
    for (int other = 0; other < TILE_BLOCKS / WARP; other++) {
        share.before += other < warp ? warp_totals[other] : 0;
        share.total += warp_totals[other];
    }
    __syncthreads();
    return share;
}

// A number that a tile leaves in device memory for later tiles; 0 until it does. The number and its flags share
// a word, so no fence is needed.
using Notice = volatile uint64_t;
constexpr uint64_t IS_POSTED = 1, IS_RUNNING_SUM = 2, FLAG_BITS = 2;

__device__ inline void post(Notice &notice, int64_t number, uint64_t flags = 0) {
    notice = uint64_t(number) << FLAG_BITS | flags | IS_POSTED;
}

// The wait ends, because tiles are numbered as they start, and wait only for earlier ones.
__device__ inline uint64_t wait_for(Notice &notice) {
    for (;;)
        if (uint64_t word = notice) return word;
}

// The sum of the amounts of all earlier tiles, by Merrill and Garland's "decoupled look-back". A tile posts its
// own amount at once. It then adds up those before it, a warp's width at a time, until it meets a tile that has
// posted a running sum, and posts its own. Every thread must call it.
__device__ inline int64_t sum_of_earlier_tiles(Notice *notices, int tile, int amount) {
    __shared__ int64_t result;
    if (threadIdx.x < WARP) {
        int lane = threadIdx.x;
        if (lane == 0) post(notices[tile], amount);
        int64_t sum = 0;
        uint32_t running = 0;
        for (int other = tile - 1 - lane; running == 0; other -= WARP) {
            uint64_t word = other < 0 ? IS_RUNNING_SUM : wait_for(notices[other]);
            running = __ballot_sync(ALL_LANES, (word & IS_RUNNING_SUM) != 0);
            bool is_in_nearer_sum = (running & ((1U << lane) - 1)) != 0;
            if (!is_in_nearer_sum) sum += int64_t(word >> FLAG_BITS);
        }
        sum = warp_sum(sum);
        if (lane == 0) {
            post(notices[tile], sum + amount, IS_RUNNING_SUM);
            result = sum;
        }
    }
    __syncthreads();
    return result;
}

} // namespace jpeg_encoder
