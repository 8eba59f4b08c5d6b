#include "ops/engine/memory_rows.h"

#include <string.h>

static Status read_rows(RowReader *base, RowRange rows, uint8_t *pixels, Error *error) {
    memcpy(pixels, ((MemoryReader *)base)->pixels + rows.first * row_bytes(&base->shape),
           (size_t)rows_bytes(&base->shape, rows));
    return STATUS_OK;
}

MemoryReader memory_reader(Shape shape, const uint8_t *pixels) {
    return (MemoryReader){{.shape = shape, .any_order = true, .read = read_rows}, pixels};
}

static Status begin(RowWriter *rows, const Shape *shape, Error *error) {
    MemoryWriter *writer = (MemoryWriter *)rows;
    writer->stride = row_bytes(shape);
    return buffer_reserve(writer->pixels, image_bytes(shape), error);
}

static Status write_rows(RowWriter *base, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    const MemoryWriter *writer = (MemoryWriter *)base;
    memcpy(writer->pixels->data + rows.first * writer->stride, data, size);
    return STATUS_OK;
}

MemoryWriter memory_writer(Buffer *pixels) {
    return (MemoryWriter){{.begin = begin, .any_order = true, .write = write_rows}, pixels};
}
