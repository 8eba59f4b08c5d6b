#include "ops/geometry/transpose.h"

#include <string.h>

enum { TILE = 64 };

static Status plan(Stage *stage, Error *error) {
    stage->out.width = stage->in.height;
    stage->out.height = stage->in.width;
    stage->needs_whole_input = stage->swaps_axes = true;
    stage->row_multiple = TILE;
    return STATUS_OK;
}

/* Goes through a compact copy of the tile: rows a power of two apart would evict each other from the cache. */
ALWAYS_INLINE void transpose_tile(const Band *band, RowRange rows, int64_t x, int pixel) {
    const Stage *stage = band->stage;
    const TransposeParams *params = stage->params;
    uint8_t tile[TILE * TILE * MAX_PIXEL_BYTES + MAX_PIXEL_BYTES], row[(TILE + 1) * MAX_PIXEL_BYTES];
    int64_t width = min64(TILE, stage->out.width - x), height = row_count(rows);
    int64_t left = transposed_column(stage, params->from_right ? rows.end - 1 : rows.first);
    for (int64_t i = 0; i < width; i++) {
        const uint8_t *in =
            band_in_row(band, params->upwards ? stage->in.height - 1 - x - i : x + i) + left * pixel;
        if (height == TILE)
            memcpy(tile + i * TILE * pixel, in, (size_t)TILE * (size_t)pixel);
        else
            memcpy(tile + i * TILE * pixel, in, (size_t)(height * pixel));
    }
    size_t move = pixel == 3   ? 4
                  : pixel == 6 ? 8
                               : (size_t)pixel; /* one instruction; the excess is overwritten */
    for (int64_t y = rows.first; y < rows.end; y++) {
        const uint8_t *column = tile + (transposed_column(stage, y) - left) * pixel;
#pragma GCC unroll 8
        for (int64_t i = 0; i < width; i++)
            memcpy(row + i * pixel, column + i * TILE * pixel, move);
        memcpy(band_out_row(band, y) + x * pixel, row, (size_t)(width * pixel));
    }
}

ALWAYS_INLINE void transpose_band(const Band *band, int pixel) {
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y += TILE)
        for (int64_t x = 0; x < band->stage->out.width; x += TILE)
            transpose_tile(band, (RowRange){y, min64(y + TILE, band->out_rows.end)}, x, pixel);
}

ALWAYS_INLINE Status transpose(const Band *band, Error *error) {
    int pixel = pixel_bytes(&band->stage->in);
    if (pixel == 1) transpose_band(band, 1);
    if (pixel == 2) transpose_band(band, 2);
    if (pixel == 3) transpose_band(band, 3);
    if (pixel == 4) transpose_band(band, 4);
    if (pixel == 6) transpose_band(band, 6);
    if (pixel == 8) transpose_band(band, 8);
    if (pixel > 8) transpose_band(band, pixel);
    return STATUS_OK;
}
SIMD_CLONES(transpose)

static double cpu_cost(const Stage *stage) {
    return 1.2 / stage->in.channels;
}

const Op transpose_op = {
    .name = "transpose",
    .summary = "Swap rows and columns",
    .examples = "gpuimg transpose in.pgm out.pgm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .params_size = sizeof(TransposeParams),
    .plan = plan,
    .cpu = SIMD_TABLE(transpose),
    .cpu_cost = cpu_cost,
};
