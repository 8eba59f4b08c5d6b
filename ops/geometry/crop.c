#include "ops/geometry/crop.h"

#include <inttypes.h>
#include <string.h>

static const Option options[] = {
    {.value = "WxH+X+Y", .parse = parse_rectangle, .help = "the size to keep, and its top left corner"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    const Rectangle *kept = stage->params;
    const Shape *in = &stage->in;
    if (kept->at.x < 0 || kept->at.y < 0 || kept->at.x + kept->size.width > in->width ||
        kept->at.y + kept->size.height > in->height)
        return FAIL(error,
                    "the crop %" PRId64 "x%" PRId64 "%+" PRId64 "%+" PRId64
                    " reaches outside the image, which is %" PRId64 "x%" PRId64,
                    kept->size.width, kept->size.height, kept->at.x, kept->at.y, in->width, in->height);
    stage->out.width = kept->size.width;
    stage->out.height = kept->size.height;
    stage->is_identity = stage->out.width == in->width && stage->out.height == in->height;
    return STATUS_OK;
}

static RowRange needs(const Stage *stage, RowRange out) {
    int64_t top = ((const Rectangle *)stage->params)->at.y;
    return (RowRange){out.first + top, out.end + top};
}

static Status crop_plain(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    Offset at = ((const Rectangle *)stage->params)->at;
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++)
        memcpy(band_out_row(band, y), band_in_row(band, y + at.y) + at.x * pixel_bytes(&stage->in),
               (size_t)row_bytes(&stage->out));
    return STATUS_OK;
}

const Op crop_op = {
    .name = "crop",
    .summary = "Keep a rectangle",
    .examples = "gpuimg crop 100x80+20+10 in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(Rectangle),
    .plan = plan,
    .needs = needs,
    .cpu = {crop_plain},
};
