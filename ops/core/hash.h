#pragma once

#include <stdint.h>
#include <string.h>

/* FNV-1a, with the high half folded into the low. Shards depend on it, so it must never change. */
static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot see a number's bytes */
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

static inline uint64_t hash_text(const char *text) {
    return hash_bytes(text, strlen(text));
}
