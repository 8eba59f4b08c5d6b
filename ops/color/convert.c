#include "ops/color/convert.h"

static Status plan(Stage *stage, Error *error) {
    stage->is_identity = true;
    return STATUS_OK;
}

const Op convert_op = {
    .name = "convert",
    .summary = "Change only the format",
    .details = "The format is --format, else OUT's extension, else Netpbm.",
    .examples = "gpuimg convert in.ppm out.pgm\n"
                "gpuimg convert --plain in.pgm text.pgm",
    .kind = OP_ROWS,
    .takes = TAKES_ARRAYS | TAKES_TABLES,
    .needs_no_device = true,
    .plan = plan,
};
