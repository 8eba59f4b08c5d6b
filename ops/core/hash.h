#pragma once

#include <stdint.h>

/* FNV-1a, with the high half folded into the low. Shards depend on it, so it must never change. */
static inline uint64_t hash_text(const char *text) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}
