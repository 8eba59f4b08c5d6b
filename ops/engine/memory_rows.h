/* A reader and a writer of whole images in host memory. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/engine/rows.h"

typedef struct {
    RowReader rows;
    const uint8_t *pixels;
} MemoryReader;

MemoryReader memory_reader(Shape shape, const uint8_t *pixels);

typedef struct {
    RowWriter rows;
    Buffer *pixels;
    int64_t stride;
} MemoryWriter;

MemoryWriter memory_writer(Buffer *pixels);
