#include "cli/magick/words/turning.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/magick/images/reshape.h"
#include "cli/magick/images/steps.h"
#include "ops/engine/planner.h"
#include "ops/geometry/rotate.h"

static Status parse_angle(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    char number[64];
    size_t length = strcspn(text, "<>");
    action->choice = (unsigned char)text[length];
    snprintf(number, sizeof number, "%.*s%s", (int)length, text, text + length + (action->choice != 0));
    TRY(parse_numbers(&(Option){.value = "in 90, -1.5 or '90>'", .max = 1}, number, &action->numbers, error));
    if (fmod(action->numbers.at[0], 90) == 0) action->effect = MOVES_PIXELS;
    return STATUS_OK;
}

static Status plan_rotate(Plan *plan, const Action *action, Error *error) {
    Size before = size_of(&plan->shape);
    if ((action->choice == '>' && before.width <= before.height) ||
        (action->choice == '<' && before.width >= before.height))
        return STATUS_OK;
    double degrees = fmod(action->numbers.at[0], 360);
    if (fmod(degrees, 90) == 0)
        return plan_orientation(plan, (int[]){1, 6, 3, 8}[(int)(degrees / 90) & 3], error);
    Offset at = plan->metadata.page.at;
    TRY(plan_add(plan, (Step){&rotate_op, &(RotateParams){degrees, .margin = .5}}, error));
    scale_page(plan, before);
    plan->metadata.page.at = (Offset){at.x + (before.width - plan->shape.width) / 2,
                                      at.y + (before.height - plan->shape.height) / 2};
    return STATUS_OK;
}

static Status plan_mirror(Plan *plan, const Action *action, Error *error) {
    return plan_orientation(plan, (int)action->count, error);
}

/* A mirroring is named by the EXIF orientation that it undoes. */
#define MIRRORS(orientation)                                                                                   \
    NULL, parse_integer, ARGUMENT(count), 1, 8, .implied = #orientation, .plan = plan_mirror,                  \
                                                .effect = MOVES_PIXELS

static const Word words[] = {
    {"-rotate", "DEGREES", parse_angle, .plan = plan_rotate,
     .help = "Clockwise, on `-background`. With `>` it turns only a wide image, and with `<` a tall one."},
    {"-flip", MIRRORS(4), .help = "Top to bottom."},
    {"-flop", MIRRORS(2), .help = "Left to right."},
    {"-transpose", MIRRORS(5), .help = "Across either diagonal."},
    {"-transverse", MIRRORS(7)},
    {"-auto-orient", .plan = plan_auto_orient, .effect = SETS_METADATA,
     .help = "Turns the image upright, as its EXIF data says."},
    {0},
};

const WordGroup turning_words = {"Turning", words};
