#include "cli/magick/order.h"

#include <string.h>

#include "cli/magick/images/reshape.h"
#include "cli/magick/words/settings.h"

static bool is_operator(const Action *action) {
    return action->role <= ROLE_EARLY_OPERATOR;
}

static void move_back(Action *from, Action *to) {
    Action moved = *from;
    memmove(to + 1, to, (size_t)(from - to) * sizeof moved);
    *to = moved;
}

/* Operators on the whole list wait for the simple ones, up to the next of their own kind or a -crop. So
 * "+append a b -resize x100" resizes first. They take those ones' settings too. The early operators are those
 * from `first` to `later`. */
static void put_simple_operators_first(Action *first, const Action *later, const Action *end) {
    for (Action *action = first; action < end && is_operator(action); action++) {
        bool is_last = action >= later && (action->is_for_list || action->plan == plan_crop_action);
        if (!action->is_for_list) {
            for (Action *waiting = first; waiting < action; waiting++)
                waiting->style = with_later_settings(waiting->style, &action->style);
            move_back(action, first++);
        }
        if (is_last) return;
    }
}

/* The operators at the start of a list work on the inputs that follow them. In convert, an option ends those.
 */
static void reorder_list(MagickCommand command, Action *start, const Action *end) {
    Action *input = start;
    while (input < end && is_operator(input))
        input++;
    if (input == start || input == end || input->role != ROLE_INPUT) return;
    for (Action *early = start; command != COMMAND_MAGICK && early < input; early++)
        early->style = with_later_settings(early->style, &input->style);
    for (int revision = input->style.revision; input < end && input->role == ROLE_INPUT; input++) {
        if (command == COMMAND_CONVERT && input->style.revision != revision) break;
        move_back(input, start++);
    }
    if (command == COMMAND_CONVERT) put_simple_operators_first(start, input, end);
}

static Status check_has_image(const Action *start, const Action *end, Error *error) {
    for (const Action *action = start; action < end && is_operator(action); action++) {
        if (action->role == ROLE_EARLY_OPERATOR) continue;
        Status status = FAIL_USAGE(error, "there is no image yet; name the input first");
        error_blame(error, action->name);
        return status;
    }
    return STATUS_OK;
}

Status put_inputs_first(MagickCommand command, Action *actions, int count, Error *error) {
    for (Action *start = actions; start < actions + count; start++) {
        if (start > actions && start[-1].role != ROLE_OPEN) continue;
        if (command == COMMAND_MAGICK) TRY(check_has_image(start, actions + count, error));
        reorder_list(command, start, actions + count);
    }
    return STATUS_OK;
}
