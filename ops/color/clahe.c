#include "ops/color/clahe.h"

#include <inttypes.h>

#include "ops/color/clahe_band.h"

enum { MOST_TILES_A_SIDE = 1024, MOST_CURVE_ENTRIES = 1 << 29 };

static const Option options[] = {
    {"tiles", 0, "NxM", parse_factors, offsetof(ClaheParams, tiles), .help = "across and down (default 8x8)"},
    {"clip", 0, "C", parse_real, offsetof(ClaheParams, clip), 0, 65536,
     .help = "the most that contrast may grow, roughly; 0 for no limit (default 2)"},
    {0},
};

static Status check(const void *values, Error *error) {
    Size tiles = ((const ClaheParams *)values)->tiles;
    if (max64(tiles.width, tiles.height) <= MOST_TILES_A_SIDE) return STATUS_OK;
    return FAIL_USAGE(error, "--tiles counts tiles, not pixels, and takes at most %d each way",
                      MOST_TILES_A_SIDE);
}

static Status plan(Stage *stage, Error *error) {
    ClaheParams *params = stage->params;
    const Shape *in = &stage->in;
    Size tiles = params->tiles;
    /* If either side does not divide, OpenCV lengthens both. */
    bool grows = in->width % tiles.width != 0 || in->height % tiles.height != 0;
    params->tile = (Size){in->width / tiles.width + grows, in->height / tiles.height + grows};
    params->colors = in->channels - has_alpha(in);
    params->values = in->maxval + 1;
    int64_t area = params->tile.width * params->tile.height;
    if (area > INT32_MAX)
        return FAIL(error, "a tile of %" PRId64 " pixels is too large; ask for more --tiles", area);
    if (curve_count(params) * params->values > MOST_CURVE_ENTRIES)
        return FAIL(error,
                    "the histograms of so many tiles are too large at this depth; ask for fewer --tiles");
    int64_t limit = (int64_t)(params->clip * (double)area / params->values);
    params->limit = (uint32_t)(params->clip > 0 ? clamp64(limit, 1, area) : area);
    params->per_width = 1 / (float)params->tile.width;
    params->per_height = 1 / (float)params->tile.height;
    params->per_pixel = (float)in->maxval / (float)area;
    return STATUS_OK;
}

static double cpu_cost(const Stage *stage) {
    return stage->in.type == SAMPLE_U16 ? 4 : 1;
}

const Op clahe_op = {
    .name = "clahe",
    .summary = "Raise local contrast, by equalising each part of the image",
    .details = "Each channel is equalised by itself, and alpha is left alone. The result equals OpenCV's.",
    .examples = "gpuimg clahe in.pgm out.pgm\n"
                "gpuimg clahe --tiles 4x4 --clip 3 in.pgm out.pgm",
    .kind = OP_WHOLE,
    .options = options,
    .params_size = sizeof(ClaheParams),
    .defaults = &(const ClaheParams){{8, 8}, 2},
    .check = check,
    .plan = plan,
    .cpu = SIMD_TABLE(clahe_band),
    .cpu_cost = cpu_cost,
};
