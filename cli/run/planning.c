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

Status plan_image(const Command *command, Decoder *decoder, const WriteFormat *format, Plan *plan,
                  Error *error) {
    if (!decoder) return plan_command(command, 0, format, plan, error);
    int orientation = command->settings.no_auto_orient ? 0 : decoder->metadata.orientation;
    Size full = size_of(&decoder->rows.shape);
    int eighths = thumbnail_decoding_eighths(&command->steps[0], full, orientation);
    Error declined;
    bool shrunk =
        eighths < 8 && decoder->can_shrink && decoder_shrink(decoder, eighths, &declined) == STATUS_OK;
    plan->shape = decoder->rows.shape;
    TRY(metadata_copy(&plan->metadata, &decoder->metadata, error));
    plan->max_pixels = command->settings.max_pixels;
    if (shrunk) TRY(plan_decoded_thumbnail(plan, &command->steps[0], full, orientation, error));
    return plan_from_step(command, shrunk ? 1 : 0, shrunk ? 0 : orientation, format, plan, error);
}
