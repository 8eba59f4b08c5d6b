#include "ops/geometry/crop.h"

#include <inttypes.h>
#include <string.h>

static bool scan_aspect_side(const char **text, double *side) {
    return scan_real(text, side) && *side >= 1e-9 && *side <= MAX_SIDE;
}

static Status parse_kept(const Option *option, const char *text, void *field, Error *error) {
    CropParams *params = field;
    if (!strchr(text, ':'))
        return parse_rectangle(option, text, &params->kept, error) == STATUS_OK
                   ? STATUS_OK
                   : FAIL_USAGE(error, "%s, or a size alone, or an aspect ratio such as 16:9", error->cause);
    double width = 0, height = 0;
    if (!scan_aspect_side(&text, &width) || *text++ != ':' || !scan_aspect_side(&text, &height) ||
        (*text && parse_offset(option, text, &params->kept.at, error) != STATUS_OK))
        return FAIL_USAGE(error, "expected an aspect ratio of two numbers above 0, such as 16:9 or 2.35:1");
    params->aspect = width / height;
    return STATUS_OK;
}

static const Option options[] = {
    {.value = "WxH+X+Y|W:H",
     .parse = parse_kept,
     .help = "the size to keep and its offset, or an aspect ratio for the largest such rectangle"},
    GRAVITY_OPTION(CropParams, gravity, "where the offset counts from (default northwest, and center for W:H)"),
    {0},
};

static Size largest_of_aspect(Size image, double aspect) {
    double width = (double)image.height * aspect, height = (double)image.width / aspect;
    if (width < (double)image.width) return (Size){max64((int64_t)(width + .5), 1), image.height};
    return (Size){image.width, clamp64((int64_t)(height + .5), 1, image.height)};
}

/* Returns the rectangle that a crop asks for, counted from the top left corner. It may reach outside. */
static Rectangle crop_rectangle(const CropParams *params, Size image) {
    bool by_aspect = params->aspect > 0;
    Size size = by_aspect ? largest_of_aspect(image, params->aspect) : params->kept.size;
    Gravity gravity = params->gravity != GRAVITY_UNSET ? params->gravity
                      : by_aspect                      ? GRAVITY_CENTER
                                                       : GRAVITY_NORTHWEST;
    return (Rectangle){size, place_by_gravity(image, size, gravity, params->kept.at)};
}

static Status plan(Stage *stage, Error *error) {
    CropParams *params = stage->params;
    Size image = size_of(&stage->in);
    Rectangle asked = crop_rectangle(params, image), kept = part_inside(asked, image);
    if (params->clips ? kept.size.width == 0 || kept.size.height == 0 : !same_size(kept.size, asked.size))
        return FAIL(error,
                    "the crop %" PRId64 "x%" PRId64 "%+" PRId64 "%+" PRId64
                    " reaches outside the image, which is %" PRId64 "x%" PRId64,
                    asked.size.width, asked.size.height, asked.at.x, asked.at.y, image.width, image.height);
    *params = (CropParams){kept};
    stage->out.width = kept.size.width;
    stage->out.height = kept.size.height;
    stage->is_identity = same_size(kept.size, image);
    return STATUS_OK;
}

Status stage_become_crop(Stage *stage, Rectangle kept, Error *error) {
    return stage_become(stage, &crop_op, &(CropParams){kept}, error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    int64_t top = ((const CropParams *)stage->params)->kept.at.y;
    return (RowRange){out.first + top, out.end + top};
}

static Status crop_plain(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    Offset at = ((const CropParams *)stage->params)->kept.at;
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++)
        memcpy(band_out_row(band, y), band_in_row(band, y + at.y) + at.x * pixel_bytes(&stage->in),
               (size_t)row_bytes(&stage->out));
    return STATUS_OK;
}

const Op crop_op = {
    .name = "crop",
    .summary = "Keep a rectangle",
    .examples = "gpuimg crop 100x80+20+10 in.ppm out.ppm\n"
                "gpuimg crop 100x80 --gravity southeast in.ppm corner.ppm\n"
                "gpuimg crop 16:9 in.ppm wide.ppm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(CropParams),
    .defaults = &(const CropParams){.gravity = GRAVITY_UNSET},
    .plan = plan,
    .needs = needs,
    .cpu = {crop_plain},
};

static const Option shave_options[] = {
    {.value = "N|NxM",
     .parse = parse_margins,
     .help = "N pixels from the left and right, and N or M from the top and bottom"},
    {0},
};

static Status plan_shave(Stage *stage, Error *error) {
    Size margins = *(const Size *)stage->params, image = size_of(&stage->in);
    Size rest = {image.width - 2 * margins.width, image.height - 2 * margins.height};
    if (rest.width < 1 || rest.height < 1)
        return FAIL(error,
                    "shave %" PRId64 "x%" PRId64 " leaves nothing of the image, which is %" PRId64 "x%" PRId64,
                    margins.width, margins.height, image.width, image.height);
    return stage_become_crop(stage, (Rectangle){rest, {margins.width, margins.height}}, error);
}

const Op shave_op = {
    .name = "shave",
    .summary = "Cut some pixels from every edge",
    .examples = "gpuimg shave 10 in.ppm out.ppm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = shave_options,
    .params_size = sizeof(Size),
    .plan = plan_shave,
};
