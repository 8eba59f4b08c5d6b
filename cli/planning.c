#include "cli/planning.h"

#include "ops/conform.h"
#include "ops/rotate.h"

Status plan_command(const Command *command, int orientation, const WriteFormat *format, Plan *plan,
                    Error *error) {
    plan->max_pixels = command->settings.max_pixels;
    if (orientation > 1 && !command->settings.no_auto_orient)
        TRY(plan_add(plan, (Step){&orient_op, &orientation}, false, error));
    for (int i = 0; i < command->step_count; i++)
        TRY(plan_add(plan, command->steps[i], i == command->step_count - 1 && format && format->holds_arrays,
                     error));
    if (!format || !format->fit) return STATUS_OK;
    Shape target = format->fit(plan->shape);
    return plan_conform(plan, &target, command->settings.background, error);
}
