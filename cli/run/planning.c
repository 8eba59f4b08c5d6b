#include "cli/run/planning.h"

#include "ops/color/conform.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"

static Status plan_from_step(const Command *command, int first, int orientation, const WriteFormat *format,
                             Plan *plan, Error *error) {
    if (orientation > 1 && !command->settings.no_auto_orient)
        TRY(plan_add(plan, (Step){&orient_op, &orientation}, false, error));
    for (int i = first; i < command->step_count; i++)
        TRY(plan_add(plan, command->steps[i], i == command->step_count - 1 && format && format->holds_arrays,
                     error));
    if (!format || !format->fit) return STATUS_OK;
    Shape target = format->fit(plan->shape);
    return plan_conform(plan, &target, command->settings.background, error);
}

Status plan_command(const Command *command, int orientation, const WriteFormat *format, Plan *plan,
                    Error *error) {
    plan->max_pixels = command->settings.max_pixels;
    return plan_from_step(command, 0, orientation, format, plan, error);
}

/* Has the decoder do part of a thumbnail's work, if it can. `rest` then finishes the image as it is stored,
 * so that only the small result has to be turned upright. */
static bool shrink_while_decoding(Size box, int orientation, Decoder *decoder, ResizeParams *rest) {
    bool on_its_side = orientation >= 5 && orientation <= 8;
    Size full = {decoder->rows.shape.width, decoder->rows.shape.height};
    Size size = thumbnail_size(on_its_side ? (Size){box.height, box.width} : box, full);
    int eighths = thumbnail_eighths(full, size);
    *rest = (ResizeParams){.fit = {FIT_EXACTLY, size},
                           .filter = FILTER_LANCZOS,
                           .extent_across = (double)full.width * eighths / 8,
                           .extent_down = (double)full.height * eighths / 8};
    return eighths < 8 && decoder_shrink(decoder, eighths);
}

Status plan_image(const Command *command, Decoder *decoder, const WriteFormat *format, Plan *plan,
                  Error *error) {
    if (!decoder) return plan_command(command, 0, format, plan, error);
    int orientation = command->settings.no_auto_orient ? 0 : decoder->metadata.orientation;
    ResizeParams rest;
    bool shrunk = first_op(command) == &thumbnail_op &&
                  shrink_while_decoding(*(const Size *)command->steps[0].params, orientation, decoder, &rest);
    plan->shape = decoder->rows.shape;
    plan->max_pixels = command->settings.max_pixels;
    if (shrunk) TRY(plan_add(plan, (Step){&resize_op, &rest}, false, error));
    return plan_from_step(command, shrunk ? 1 : 0, orientation, format, plan, error);
}
