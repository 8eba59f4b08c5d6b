#include "ops/geometry/thumbnail.h"

#include <math.h>

#include "ops/engine/planner.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/rotate.h"

static Status parse_thumbnail_fit(const Option *option, const char *text, void *field, Error *error) {
    Fit *fit = field;
    TRY(parse_fit(option, text, fit, error));
    fit->only_shrinks |= fit->rule == FIT_INSIDE && !fit->only_enlarges;
    return STATUS_OK;
}

static const Option options[] = {
    {.value = "GEOMETRY",
     .parse = parse_thumbnail_fit,
     .offset = offsetof(ThumbnailParams, resize.fit),
     .help = "WxH, W or xH to fit inside, or any other geometry of resize"},
    {"cover", .offset = offsetof(ThumbnailParams, cover),
     .help = "give exactly WxH: cover that size, then crop"},
    GRAVITY_OPTION(ThumbnailParams, gravity, "the part that --cover keeps (default center)"),
    RESAMPLING_OPTIONS,
    {0},
};

static Status check(const void *untyped, Error *error) {
    const ThumbnailParams *params = untyped;
    const Fit *fit = &params->resize.fit;
    if (params->cover &&
        (!fit->box.width || !fit->box.height || fit->rule == FIT_EXACTLY || fit->only_enlarges))
        return FAIL_USAGE(error, "--cover needs a plain WxH, such as 200x200");
    if (!params->cover && params->gravity != GRAVITY_UNSET)
        return FAIL_USAGE(error, "--gravity is for --cover");
    return STATUS_OK;
}

static Size turned(Size size, int orientation) {
    return orientation >= 5 && orientation <= 8 ? (Size){size.height, size.width} : size;
}

/* The size to resize to, before the image is turned upright and cropped. */
static Size stored_size(const ThumbnailParams *params, Size full, int orientation) {
    Fit fit = params->cover ? (Fit){FIT_COVER, params->resize.fit.box} : params->resize.fit;
    return turned(fitted_size(&fit, turned(full, orientation)), orientation);
}

int thumbnail_decoding_eighths(const Step *step, Size full, int orientation) {
    if (step->op != &thumbnail_op) return 8;
    const ThumbnailParams *params = step->params;
    if (params->resize.linear || filter_picks((Filter)params->resize.filter)) return 8;
    /* At these scales JPEG averages blocks of pixels, which aliases fine detail unless the real filter is left
     * a factor of about 4. Noise, the finest detail, then stays 45 dB from resize; with a factor of 2 it is 34
     * dB. */
    Size size = stored_size(params, full, orientation);
    double ratio = fmin((double)full.width / (double)size.width, (double)full.height / (double)size.height);
    return ratio >= 40 ? 1 : ratio >= 20 ? 2 : ratio >= 7.5 ? 4 : 8;
}

static Status plan_thumbnail(Plan *plan, const ThumbnailParams *params, Size full, int eighths, int orientation,
                             Error *error) {
    ResizeParams rest = params->resize;
    rest.fit = (Fit){FIT_EXACTLY, stored_size(params, full, orientation)};
    rest.extent_across = (double)full.width * eighths / 8;
    rest.extent_down = (double)full.height * eighths / 8;
    Metadata *metadata = &plan->metadata;
    double x_dpi = metadata->x_dpi, y_dpi = metadata->y_dpi;
    metadata->x_dpi *= (double)plan->shape.width / (double)full.width;
    metadata->y_dpi *= (double)plan->shape.height / (double)full.height;
    TRY(plan_add(plan, (Step){&resize_op, &rest}, error));
    if (params->keeps_dpi) metadata->x_dpi = x_dpi, metadata->y_dpi = y_dpi;
    TRY(plan_add(plan, (Step){&orient_op, &orientation}, error));
    if (!params->cover) return STATUS_OK;
    CropParams crop = {{params->resize.fit.box},
                       .gravity = params->gravity == GRAVITY_UNSET ? GRAVITY_CENTER : params->gravity};
    return plan_add(plan, (Step){&crop_op, &crop}, error);
}

Status plan_decoded_thumbnail(Plan *plan, const Step *step, Size full, int orientation, Error *error) {
    Size decoded = size_of(&plan->shape);
    if (same_size(decoded, full)) {
        TRY(plan_add(plan, (Step){&orient_op, &orientation}, error));
        return plan_add(plan, *step, error);
    }
    return plan_thumbnail(plan, step->params, full, thumbnail_decoding_eighths(step, full, orientation),
                          orientation, error);
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    return plan_thumbnail(plan, step->params, size_of(&plan->shape), 8, 0, error);
}

const Op thumbnail_op = {
    .name = "thumbnail",
    .summary = "Shrink to fit inside a size, quickly",
    .details =
        "It is resize, except that a size to fit inside never enlarges, and that as the first op it may\n"
        "shrink a JPEG while decoding it.",
    .examples = "gpuimg thumbnail 128x128 in.ppm small.jpg\n"
                "gpuimg thumbnail 96x96 --cover --gravity north in.ppm avatar.png\n"
                "gpuimg thumbnail 64x64 --out-dir thumbs in.pgm in.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ThumbnailParams),
    .defaults = &(const ThumbnailParams){.resize.filter = FILTER_LANCZOS, .gravity = GRAVITY_UNSET},
    .check = check,
    .expand = expand,
};
