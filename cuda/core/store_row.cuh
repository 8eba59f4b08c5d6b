// How tiled kernels write out: a warp copies one row from shared memory to any address.
#pragma once

#include "cuda/core/launch.cuh"

// Stores aligned ints, and single bytes at the two ends. `words` must have one more than `size` needs.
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
