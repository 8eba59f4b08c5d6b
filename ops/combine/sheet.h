/* Copies images side by side onto a background. append and montage say where each goes, and then become this.
 */
#pragma once

#include "ops/core/geometry.h"
#include "ops/engine/operand.h"

/* Images stand on shelves, which are ranges of rows that do not overlap. */
typedef struct {
    Rectangle place;
    RowRange shelf;
    int64_t image;         /* its index in the stage's operand */
    const uint8_t *pixels; /* or else, if not NULL, pixels in the sheet's own layout */
} Placement;

/* For a collector's plan(): makes `stage->out` a picture of `size` with the channels and maxval that hold all
 * of the operand's images and the background. The result gets the first image's metadata. */
Status stage_size_sheet(Stage *stage, Size size, Error *error);

/* Completes such a stage. The placements are in order from shelf to shelf, and on each from left to right. */
Status stage_become_sheet(Stage *stage, const Placement *placements, int64_t count, Error *error);

/* The largest width and the largest height among the operand's images. */
Size largest_size(const Operand *operand);

/* A planned placement. Positions within a row count bytes. */
typedef struct {
    int32_t shelf_top, shelf_end, left, right, top, end;
    int64_t offset; /* of its pixels in the operand or, if negative, negated in the table */
} Piece;

/* The stage's table starts with its pieces. After them lie the pixels that the operand lacks in this layout. */
typedef struct {
    int32_t count, row_bytes;
    Pixel background;
} SheetParams;

extern const Op sheet_op;

/* A stretch of one row of the result. */
typedef struct {
    const uint8_t *pixels; /* NULL for the background */
    int32_t size;
} Stretch;

/* Returns the stretch that starts at byte `x` of row `y`, and ends where a piece or the row does. */
SHARED_FN Stretch stretch_at(const SheetParams *sheet, const void *table, const uint8_t *operand, int32_t y,
                             int32_t x) {
    const Piece *pieces = (const Piece *)table;
    int32_t low = 0, high = sheet->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        const Piece *tried = &pieces[middle];
        if (tried->shelf_end <= y || (tried->shelf_top <= y && tried->right <= x))
            low = middle + 1;
        else
            high = middle;
    }
    Stretch stretch = {NULL, sheet->row_bytes - x};
    if (low == sheet->count || pieces[low].shelf_top > y) return stretch;
    Piece piece = pieces[low];
    stretch.size = (x < piece.left ? piece.left : piece.right) - x;
    if (x < piece.left || y < piece.top || y >= piece.end) return stretch;
    const uint8_t *first = piece.offset < 0 ? (const uint8_t *)table - piece.offset : operand + piece.offset;
    stretch.pixels = first + (int64_t)(y - piece.top) * (piece.right - piece.left) + (x - piece.left);
    return stretch;
}
