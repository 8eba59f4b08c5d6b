// How tiled kernels write out: some threads copy one row from shared memory to any address.
#pragma once

#include "cuda/core/pack.cuh"

// A warp stores aligned ints, and single bytes at the two ends. `words` must have one more than `size` needs.
__device__ inline void store_row(uint8_t *to, const uint32_t *words, int size) {
    int lane = threadIdx.x % WARP, head = min(-int(reinterpret_cast<uintptr_t>(to)) & 3, size);
    int whole = (size - head) / 4;
    auto *aligned = reinterpret_cast<uint32_t *>(to + head);
    if (head == 0) {
        for (int w = lane; w < whole; w += WARP)
            aligned[w] = words[w];
    } else {
        for (int w = lane; w < whole; w += WARP)
            aligned[w] = __funnelshift_r(words[w], words[w + 1], 8 * head);
    }
    int loose = lane < head ? lane : lane + 4 * whole;
    if (loose < size) to[loose] = reinterpret_cast<const uint8_t *>(words)[loose];
}

// The same in aligned packs, by a team of neighbouring threads, for the bytes from `first` to `end` of a row.
template <int TEAM>
__device__ void store_row_part(uint8_t *row, const uint32_t *words, int first, int end) {
    int member = threadIdx.x % TEAM;
    int start = min(first + (-int(reinterpret_cast<uintptr_t>(row + first)) & (PACK_BYTES - 1)), end);
    int stop = start + ((end - start) & -PACK_BYTES);
#pragma unroll 1
    for (int at = start + member * PACK_BYTES; at < stop; at += TEAM * PACK_BYTES) {
        const uint32_t *from = words + (at >> 2);
        Words<4> pack;
#pragma unroll
        for (int w = 0; w < 4; w++)
            pack.at[w] = __funnelshift_r(from[w], from[w + 1], 8 * start);
        *reinterpret_cast<uint4 *>(row + at) = pack.pack();
    }
    if (start == first && stop == end) return;
    const auto *bytes = reinterpret_cast<const uint8_t *>(words);
#pragma unroll
    for (int i = 0; i < PACK_BYTES; i += TEAM) {
        if (int at = first + member + i; at < start) row[at] = bytes[at];
        if (int at = stop + member + i; at < end) row[at] = bytes[at];
    }
}
