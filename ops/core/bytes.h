/* A growing string of bytes. A failed allocation is remembered, so a builder checks once at its end. */
#pragma once

#include "ops/core/error.h"
#include "ops/core/numbers.h"

typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool out_of_memory;
} Bytes;

/* Adds `count` bytes for the caller to fill; NULL when memory runs out. */
uint8_t *bytes_extend(Bytes *bytes, size_t count);
void bytes_append(Bytes *bytes, const void *data, size_t count);
void bytes_printf(Bytes *bytes, const char *format, ...) __attribute__((format(printf, 2, 3)));
Status bytes_status(const Bytes *bytes, Error *error);
bool bytes_equal(const Bytes *a, const Bytes *b);
void bytes_free(Bytes *bytes);
