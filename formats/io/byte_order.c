#include "formats/io/byte_order.h"

void swap_samples(void *samples, int64_t count, int size) {
    uint16_t *shorts = samples;
    uint32_t *ints = samples;
    uint64_t *longs = samples;
    for (int64_t i = 0; size == 2 && i < count; i++)
        shorts[i] = (uint16_t)(shorts[i] << 8 | shorts[i] >> 8);
    for (int64_t i = 0; size == 4 && i < count; i++)
        ints[i] = __builtin_bswap32(ints[i]);
    for (int64_t i = 0; size == 8 && i < count; i++)
        longs[i] = __builtin_bswap64(longs[i]);
}
