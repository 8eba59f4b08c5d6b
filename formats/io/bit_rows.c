#include "formats/io/bit_rows.h"

#include <string.h>

static inline void pack(const uint8_t *samples, int64_t count, int bits, unsigned flip, uint8_t *out) {
    int per_byte = 8 / bits;
    for (int64_t first = 0; first < count; first += per_byte) {
        unsigned byte = 0;
        for (int64_t i = first; i < first + per_byte; i++)
            byte = byte << bits | (i < count ? samples[i] ^ flip : 0);
        *out++ = (uint8_t)byte;
    }
}

void pack_row(const uint8_t *samples, int64_t count, int bits, uint8_t *out) {
    if (bits == 8)
        memcpy(out, samples, (size_t)count);
    else
        pack(samples, count, bits, 0, out);
}

void pack_inverted_row(const uint8_t *samples, int64_t count, uint8_t *out) {
    pack(samples, count, 1, 1, out);
}
