/* Uncompressed rows that follow a header. In a regular file they are read and written in any order. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

typedef struct {
    int64_t start, stride;
} Raster;

/* The raster starts at the input's cursor. A file too short for it is refused. */
Status raster_open(Raster *raster, Decoder *decoder, int64_t stride, Error *error);
Status raster_read(const Raster *raster, const Decoder *decoder, RowRange rows, uint8_t *to, Error *error);
/* Moves the cursor past the raster. */
Status raster_skip(const Raster *raster, const Decoder *decoder, Error *error);

typedef struct {
    Encoder base;
    Raster raster;
} RasterEncoder;

/* Has rows of `stride` bytes follow what was written so far. */
void raster_begin(RasterEncoder *encoder, int64_t stride);
