#include "ops/geometry/thumbnail.h"

#include <math.h>

#include "ops/engine/planner.h"
#include "ops/geometry/rotate.h"

static const Option options[] = {
    {.value = "WxH", .parse = parse_size, .help = "the size to fit inside"},
    {0},
};

Size thumbnail_size(Size box, Size image) {
    return fitted_size(&(Fit){FIT_SHRINK_ONLY, box}, image);
}

int thumbnail_eighths(Size image, Size size) {
    /* At these scales JPEG averages blocks of pixels, which aliases fine detail unless the real filter is left
     * a factor of about 4. Noise, the finest detail, then stays 45 dB from resize; with a factor of 2 it is 34
     * dB. */
    double ratio = fmin((double)image.width / (double)size.width, (double)image.height / (double)size.height);
    return ratio >= 40 ? 1 : ratio >= 20 ? 2 : ratio >= 7.5 ? 4 : 8;
}

/* The thumbnail's size before it is turned upright. */
static Size stored_size(const Step *step, Size full, int orientation) {
    Size box = *(const Size *)step->params;
    return thumbnail_size(orientation >= 5 && orientation <= 8 ? (Size){box.height, box.width} : box, full);
}

int thumbnail_decoding_eighths(const Step *step, Size full, int orientation) {
    return step->op == &thumbnail_op ? thumbnail_eighths(full, stored_size(step, full, orientation)) : 8;
}

Status plan_decoded_thumbnail(Plan *plan, const Step *step, Size full, int orientation, Error *error) {
    Size decoded = size_of(&plan->shape);
    if (decoded.width == full.width && decoded.height == full.height) {
        TRY(plan_add(plan, (Step){&orient_op, &orientation}, error));
        return plan_add(plan, *step, error);
    }
    int eighths = thumbnail_decoding_eighths(step, full, orientation);
    ResizeParams rest = {.fit = {FIT_EXACTLY, stored_size(step, full, orientation)},
                         .filter = FILTER_LANCZOS,
                         .extent_across = (double)full.width * eighths / 8,
                         .extent_down = (double)full.height * eighths / 8};
    plan->metadata.x_dpi *= (double)decoded.width / (double)full.width;
    plan->metadata.y_dpi *= (double)decoded.height / (double)full.height;
    TRY(plan_add(plan, (Step){&resize_op, &rest}, error));
    return plan_add(plan, (Step){&orient_op, &orientation}, error);
}

static Status plan(Stage *stage, Error *error) {
    ResizeParams params = {.fit = {FIT_SHRINK_ONLY, *(const Size *)stage->params}, .filter = FILTER_LANCZOS};
    return stage_become(stage, &resize_op, &params, error);
}

const Op thumbnail_op = {
    .name = "thumbnail",
    .summary = "Shrink to fit inside a size, quickly",
    .details = "It is resize 'WxH>', except that as the first op it may shrink a JPEG while decoding it.",
    .examples = "gpuimg thumbnail 128x128 in.ppm small.jpg\n"
                "gpuimg thumbnail 64x64 --out-dir thumbs in.pgm in.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(Size),
    .plan = plan,
};
