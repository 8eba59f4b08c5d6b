/* A writer that keeps the whole image in host memory. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/core/rows.h"

typedef struct {
    RowWriter rows;
    Buffer *pixels;
    int64_t stride;
} MemoryWriter;

MemoryWriter memory_writer(Buffer *pixels);
