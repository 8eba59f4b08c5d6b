/* Filters and compresses some rows of a PNG, apart from all the others. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/image.h"

/* What is stored, and how hard to try. */
typedef struct {
    Shape shape;
    int bits; /* of a stored sample: 1, 2, 4, 8 or 16 */
    int64_t effort;
} PngLayout;

/* Zero it to start, and reuse it. */
typedef struct {
    Bytes compressed; /* the result: deflate blocks that others may follow */
    uint32_t adler;   /* and the checksum and size of what they hold */
    size_t raw_size;
    Bytes stored, filtered, sample; /* scratch */
} PngPiece;

Status png_piece_compress(PngPiece *piece, const PngLayout *layout, const uint8_t *pixels, int64_t rows,
                          Error *error);
void png_piece_free(PngPiece *piece);
