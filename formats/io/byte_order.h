/* Numbers in files, and samples in the other byte order. */
#pragma once

#include "ops/core/numbers.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint32_t load_number(const uint8_t *bytes, int size, bool big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

typedef struct {
    const uint8_t *data;
    int64_t size;
} FileView;

/* 0 if it does not lie within the file. */
static inline uint32_t number_in(FileView file, int64_t offset, int size, bool big_endian) {
    return offset + size <= file.size ? load_number(file.data + offset, size, big_endian) : 0;
}

static inline void store_number(uint8_t *bytes, int size, bool big_endian, uint32_t value) {
    for (int i = 0; i < size; i++)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Reverses the bytes of `count` aligned samples of `size` bytes, in place. */
void swap_samples(void *samples, int64_t count, int size);
