/* How the executor reads and writes images without knowing their formats. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/image.h"

typedef struct RowReader RowReader;
struct RowReader {
    Shape shape;
    /* If set, read() takes any rows from many threads at once. If not, it gets each row once, in order. */
    bool any_order;
    const uint8_t *stored; /* if set, the image already lies there in the back end's memory, and is not read */
    Status (*read)(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error);
    int threads; /* set by the executor: a read() that takes rows in order may share its work among so many */
};

typedef struct RowWriter RowWriter;
struct RowWriter {
    /* Starts an image. It may set the four members that follow. */
    Status (*begin)(RowWriter *writer, const Shape *shape, Error *error);
    bool any_order;       /* as for a reader */
    bool compresses;      /* write() costs far more than reading a raster */
    int64_t row_multiple; /* bands start at multiples of this; 0 for any row */
    /* Optional: turns pixels into what write() is given. It runs on many threads at once. */
    Status (*encode)(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                     Error *error);

    Status (*write)(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error);
    Status (*end)(RowWriter *writer, Error *error); /* optional */
};
