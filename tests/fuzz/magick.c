/* Parses a command in ImageMagick's syntax, and plans its operators for a small image. It opens no image. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/magick/images/planes.h"
#include "cli/magick/images/steps.h"
#include "cli/magick/script.h"
#include "ops/engine/planner.h"
#include "tests/fuzz/target.h"

static void plan_operators(const Script *script) {
    Plan *plan = calloc(1, sizeof *plan);
    plan->shape = picture_shape(37, 23, 3, 255);
    plan->max_pixels = 99999;
    Error error;
    for (const Action *action = script->actions; action < script->actions + script->count; action++) {
        /* The others need a font, a profile, or what was learned from an image. */
        bool stands_alone =
            !action->preparer &&
            (!action->perform || action->geometry.is_given || action->perform == perform_curve ||
             action->perform == perform_filter || action->perform == perform_on_planes);
        if (action->plan && stands_alone && plan_add(plan, (Step){&action_op, action}, &error) != STATUS_OK)
            break;
    }
    plan_free(plan);
    free(plan);
}

/* Every value that waits for an image becomes one that suits most words. */
static Status settle_late_values(Script *script, Error *error) {
    for (int index = 0; index < script->count; index++)
        while (script->actions[index].late_word) {
            Action late = script->actions[index];
            TRY(script_resume(script, index, &late, "3", error));
        }
    return STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { LONGEST = 400 };
    char text[LONGEST], *words[LONGEST], *rest = NULL;
    if (size == 0) return 0;
    snprintf(text, sizeof text, "-quiet %.*s", (int)size - 1, (const char *)data + 1);
    int count = 0;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    Script script;
    Error error;
    if (script_parse(&script, (MagickCommand)(data[0] % (COMMAND_COMPARE + 1)), count, words, &error) ==
            STATUS_OK &&
        settle_late_values(&script, &error) == STATUS_OK)
        plan_operators(&script);
    script_free(&script);
    return 0;
}
