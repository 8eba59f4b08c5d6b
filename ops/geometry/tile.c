#include "ops/geometry/tile.h"

#include "ops/geometry/crop.h"

static const Option options[] = {
    {.value = "WxH", .parse = parse_size, .offset = offsetof(TileParams, size), .help = "the size of a tile"},
    {"overlap", 0, "N", parse_integer, offsetof(TileParams, overlap), 0, MAX_SIDE,
     .help = "how many pixels neighbouring tiles share (default 0)"},
    {0},
};

static Status check(const void *untyped, Error *error) {
    const TileParams *params = untyped;
    if (params->overlap < min64(params->size.width, params->size.height)) return STATUS_OK;
    return FAIL_USAGE(error, "--overlap must be less than both sides of a tile");
}

/* The last tile is the first that reaches the edge. */
static int64_t tiles_along(int64_t side, int64_t tile, int64_t overlap) {
    return max64(ceil_div(side - overlap, tile - overlap), 1);
}

static int64_t count_frames(const void *untyped, const Shape *in) {
    const TileParams *params = untyped;
    return tiles_along(in->width, params->size.width, params->overlap) *
           tiles_along(in->height, params->size.height, params->overlap);
}

/* Returns the place of tile number `index`. They count from 0, row by row. */
static Rectangle tile_rectangle(const TileParams *params, Size image, int64_t index) {
    int64_t columns = tiles_along(image.width, params->size.width, params->overlap);
    Offset at = {index % columns * (params->size.width - params->overlap),
                 index / columns * (params->size.height - params->overlap)};
    return part_inside((Rectangle){params->size, at}, image);
}

static Status plan(Stage *stage, Error *error) {
    return stage_become_crop(stage, tile_rectangle(stage->params, size_of(&stage->in), stage->frame), error);
}

const Op tile_op = {
    .name = "tile",
    .summary = "Cut into tiles, each an image of its own",
    .details = "They come row by row. Those at the right and bottom edges may be smaller.",
    .examples = "gpuimg tile 128x128 --overlap 16 in.ppm tile-%02d.png",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(TileParams),
    .check = check,
    .count_frames = count_frames,
    .plan = plan,
};
