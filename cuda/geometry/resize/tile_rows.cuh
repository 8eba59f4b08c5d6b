// How a block's rows get from the image into shared memory, and back. They go 16 at a time, a team of threads
// to each. Rows that are 16 apart lie alike in their packs, so a thread works out its addresses only once.
#pragma once

#include "cuda/core/async_copy.cuh"
#include "cuda/core/shared_place.cuh"
#include "cuda/core/store_row.cuh"
#include "cuda/geometry/resize/strips.cuh"

constexpr int WARPS = 4, THREADS = WARPS * WARP, TEAM = THREADS / STRIP;

__device__ inline int team_row() {
    return threadIdx.x / TEAM;
}

// The next pitch, in packs, at which the words that a warp takes from 8 rows lie in different banks.
__host__ __device__ constexpr int spread_pitch(int packs) {
    return packs % 8 == 3 || packs % 8 == 5 ? packs : spread_pitch(packs + 1);
}

// Whole aligned packs are fetched, so each row keeps the skew that it has in the image.
class SlabFetcher {
    const uint8_t *from;
    uint32_t to;
    int size, rows_left;

  public:
    // The slabs hold `bytes` of each of the `rows`. They go to `place`, with rows that are `pitch` bytes apart.
    __device__ SlabFetcher(const uint8_t *image, int stride, Span bytes, Span rows, int place, int pitch) {
        int row = team_row(), own = threadIdx.x % TEAM * PACK_BYTES;
        int64_t start = int64_t(rows.first + row) * stride + bytes.first;
        from = image + (start & -PACK_BYTES) + own;
        to = shared_place(place + row * pitch + own);
        size = pinned(int(start & (PACK_BYTES - 1)) + bytes.end - bytes.first - own);
        rows_left = rows.end - rows.first;
    }

    // Starts on the next slab, which goes `offset` bytes after `place`. The first TURNS need no loop.
    template <int TURNS>
    __device__ void fetch(int stride, int offset) {
        constexpr int TURN = TEAM * PACK_BYTES;
        int end = team_row() < rows_left ? size : 0;
        auto copy = [&](int at) {
            start_copy(shared_at<uint4>(to + offset + at), reinterpret_cast<const uint4 *>(from + at));
        };
#pragma unroll
        for (int at = 0; at != TURNS * TURN; at += TURN)
            if (at < end) copy(at);
#pragma unroll 1
        for (int at = TURNS * TURN; at < end; at += TURN)
            copy(at);
        from += int64_t(stride) * SLAB, rows_left -= SLAB;
    }
};

// In shared memory, each row is moved by whole words so that its packs nearly match aligned packs of the image.
// There are two buffers, used in turn, which saves a barrier.
template <int PIXEL>
class StripWriter {
    static constexpr int WIDTH = WARPS * STRIP * PIXEL, PACKS = WIDTH / PACK_BYTES;
    static constexpr int PITCH = spread_pitch(PACKS + 2) * PACK_BYTES;
    uint8_t *to;        // the thread's first aligned pack
    uint32_t from;      // and where that is nearly matched
    uint32_t places[2]; // of the lane's results
    int head;           // the bytes of the row before its first aligned pack
    int size, rows_left;

  public:
    static constexpr int BUFFER_BYTES = STRIP * PITCH;

    // Writes the `rows` of a `column` of tiles, through buffers at the start of shared memory.
    __device__ StripWriter(uint8_t *image, int stride, int column, Span rows) {
        uint8_t *corner = image + int64_t(rows.first) * stride + column * WIDTH;
        auto head_of = [&](uint32_t row) {
            return -(uint32_t(reinterpret_cast<uintptr_t>(corner)) + row * stride) % PACK_BYTES;
        };
#pragma unroll
        for (int lower = 0; lower < 2; lower++) {
            int row = 8 * lower + threadIdx.x % WARP / 4,
                pixel = threadIdx.x / WARP * STRIP + threadIdx.x % 4 * 4;
            places[lower] = shared_place(row * PITCH + PACK_BYTES - (head_of(row) & ~3U) + pixel * PIXEL);
        }
        int row = team_row(), own = threadIdx.x % TEAM * PACK_BYTES;
        head = pinned(head_of(row));
        to = corner + int64_t(row) * stride + head + own, from = shared_place(row * PITCH + PACK_BYTES + own);
        size = min(WIDTH, stride - column * WIDTH), rows_left = rows.end - rows.first;
    }

    __device__ void put(int buffer, int lower, const Words<PIXEL> &pixels) const {
#pragma unroll
        for (int w = 0; w < PIXEL; w++)
            shared_at<uint32_t>(places[lower] + buffer)[w] = pixels.at[w];
    }

    __device__ void write(int stride, int buffer) {
        int member = threadIdx.x % TEAM, own = member * PACK_BYTES;
        if (team_row() < rows_left && size == WIDTH)
            write_whole(shared_at<uint4>(from + buffer), member);
        else if (team_row() < rows_left)
            store_row_part<TEAM>(to - head - own, shared_at<uint32_t>(from + buffer - (head & -4) - own), 0,
                                 size);
        to += int64_t(stride) * STRIP, rows_left -= STRIP;
    }

  private:
    __device__ void write_whole(const uint4 *packs, int member) const {
#pragma unroll
        for (int first = 0; first < PACKS; first += TEAM) {
            if (first + TEAM >= PACKS && first + member >= PACKS - (head > 0)) break;
            uint4 in = packs[first];
            reinterpret_cast<uint4 *>(to)[first] = make_uint4(
                __funnelshift_r(in.x, in.y, 8 * head), __funnelshift_r(in.y, in.z, 8 * head),
                __funnelshift_r(in.z, in.w, 8 * head), __funnelshift_r(in.w, packs[first + 1].x, 8 * head));
        }
        if (head == 0) return;
            // The bytes that are loose at the two ends are as many as a pack has.
#pragma unroll
        for (int first = 0; first < PACK_BYTES; first += TEAM) {
            int at = first + member - head;
            at += (at < 0 ? 0 : WIDTH - PACK_BYTES) - member * PACK_BYTES;
            to[at] = reinterpret_cast<const uint8_t *>(packs)[at + (head & 3)];
        }
    }
};
