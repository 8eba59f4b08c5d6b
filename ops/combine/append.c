#include "ops/combine/append.h"

#include <stdlib.h>

#include "ops/combine/sheet.h"

static const Option options[] = {
    {"across", .offset = offsetof(AppendParams, across), .help = "from left to right"},
    {"down", .offset = offsetof(AppendParams, down), .help = "from top to bottom"},
    GRAVITY_OPTION(AppendParams, gravity,
                   "where the smaller images go (default northwest: top or left edges align)"),
    {"gap", 0, "N", parse_integer, offsetof(AppendParams, gap), 0, MAX_SIDE,
     .help = "pixels between the images (default 0)"},
    {0},
};

static Status check(const void *values, Error *error) {
    const AppendParams *params = values;
    return params->across != params->down ? STATUS_OK : FAIL_USAGE(error, "give either --across or --down");
}

/* Returns the size of the whole. */
static Size place_images(const Operand *operand, const AppendParams *params, Placement *placements) {
    Size largest = largest_size(operand);
    int64_t next = 0;
    for (int64_t i = 0; i < operand->count; i++) {
        Size size = size_of(&operand_image(operand, i)->shape);
        Offset at = place_by_gravity(largest, size, params->gravity, (Offset){0, 0});
        placements[i] = params->across ? (Placement){{size, {next, at.y}}, {0, largest.height}, i}
                                       : (Placement){{size, {at.x, next}}, {next, next + size.height}, i};
        next += (params->across ? size.width : size.height) + params->gap;
    }
    return params->across ? (Size){next - params->gap, largest.height}
                          : (Size){largest.width, next - params->gap};
}

static Status plan(Stage *stage, Error *error) {
    Placement *placements = calloc((size_t)stage->operand->count, sizeof *placements);
    if (!placements) return FAIL_MEMORY(error);
    Status status = stage_size_sheet(stage, place_images(stage->operand, stage->params, placements), error);
    if (status == STATUS_OK) status = stage_become_sheet(stage, placements, stage->operand->count, error);
    free(placements);
    return status;
}

const Op append_op = {
    .name = "append",
    .summary = "Join all images in a row or a column",
    .details = "What no image covers gets --background.\n"
               "The result is in colour, has alpha, or has 16 bits, if any image does.",
    .examples = "gpuimg append --across in.ppm in.pgm > out.ppm",
    .kind = OP_COLLECTOR,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(AppendParams),
    .check = check,
    .plan = plan,
};
