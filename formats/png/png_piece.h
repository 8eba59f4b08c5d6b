/* Filters and compresses some rows of a PNG, apart from all the others. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/image.h"

/* Zero it to start, and reuse it. */
typedef struct {
    Bytes compressed; /* the result: deflate blocks that others may follow */
    uint32_t adler;   /* and the checksum and size of what they hold */
    size_t raw_size;
    Bytes stored, filtered, other; /* scratch */
} PngPiece;

/* 1, 2, 4, 8 or 16; 0 if PNG cannot hold the maxval. */
int png_bit_depth(const Shape *shape);

Status png_piece_compress(PngPiece *piece, const Shape *shape, const uint8_t *pixels, int64_t rows,
                          Error *error);
void png_piece_free(PngPiece *piece);
