// The tensor cores, with the layout of fragments that the PTX manual gives.
#include "tests/shim/card.h"

void shim_add_product(int32_t sums[4], const uint32_t a[4], const uint32_t b[2]) {
    // Two sets, so that a fast lane cannot overwrite what a slow one has yet to read. A warp runs until it
    // meets a barrier for the whole block, so all warps can share them.
    static struct {
        int8_t rows[16][32];
        uint8_t columns[8][32];
    } sets[2];
    static unsigned calls;
    auto &set = sets[calls++ / 32 % 2];
    size_t group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
    for (size_t i = 0; i < 4; i++)
        memcpy(&set.rows[i % 2 * 8 + group][i / 2 * 16 + 4 * member], &a[i], 4);
    for (size_t i = 0; i < 2; i++)
        memcpy(&set.columns[group][i * 16 + 4 * member], &b[i], 4);
    __syncwarp();
    for (size_t i = 0; i < 4; i++) {
        int32_t sum = 0;
        for (size_t k = 0; k < 32; k++)
            sum += set.rows[i / 2 * 8 + group][k] * set.columns[2 * member + i % 2][k];
        sums[i] += sum;
    }
}
