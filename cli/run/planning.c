#include "cli/run/planning.h"

#include "ops/color/conform.h"
#include "ops/engine/planner.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"

static Status plan_from_step(const Command *command, int first, int orientation, const WriteFormat *format,
                             Plan *plan, Error *error) {
    if (orientation > 1 && !command->settings.no_auto_orient)
        TRY(plan_add(plan, (Step){&orient_op, &orientation}, error));
    plan->background = command->settings.background;
    for (int i = first; i < command->step_count; i++) {
        Step step = command->steps[i];
        step.may_give_array = i == command->step_count - 1 && format && format->holds_arrays;
        TRY(plan_add(plan, step, error));
    }
    return format && format->fit ? plan_add(plan, (Step){&conform_op, &format->fit}, error) : STATUS_OK;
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
    Error error;
    if (eighths == 8 || !decoder->can_shrink || decoder_shrink(decoder, eighths, &error) != STATUS_OK)
        return false;
    decoder->metadata.x_dpi *= (double)decoder->rows.shape.width / (double)full.width;
    decoder->metadata.y_dpi *= (double)decoder->rows.shape.height / (double)full.height;
    return true;
}

Status plan_image(const Command *command, Decoder *decoder, const WriteFormat *format, Plan *plan,
                  Error *error) {
    if (!decoder) return plan_command(command, 0, format, plan, error);
    int orientation = command->settings.no_auto_orient ? 0 : decoder->metadata.orientation;
    ResizeParams rest;
    bool shrunk = first_op(command) == &thumbnail_op &&
                  shrink_while_decoding(*(const Size *)command->steps[0].params, orientation, decoder, &rest);
    plan->shape = decoder->rows.shape;
    TRY(metadata_copy(&plan->metadata, &decoder->metadata, error));
    plan->max_pixels = command->settings.max_pixels;
    if (shrunk) TRY(plan_add(plan, (Step){&resize_op, &rest}, error));
    return plan_from_step(command, shrunk ? 1 : 0, orientation, format, plan, error);
}
