#include "cli/magick/words/text.h"

#include <string.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/blend.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/values/color.h"
#include "ops/engine/planner.h"

static Status parse_text_place(const Option *option, const char *text, void *field, Error *error) {
    Geometry *geometry = field;
    TRY(parse_geometry(option, text, geometry, error));
    if (geometry->width == 0 && geometry->height == 0) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg does not support turned text; expected an offset such as +10+20, or 0");
}

static Status parse_annotation(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_pattern(option, text, &action->text, error));
    action->preparer = &text_op;
    action->prepared.lettering =
        (TextParams){text, text_style(&action->style), gravity_or_corner(&action->style)};
    if (action->prepared.lettering.style.size >= 1 && action->prepared.lettering.style.size <= MAX_TEXT_SIZE)
        return STATUS_OK;
    return FAIL_USAGE(error, "-pointsize and -density must give letters of 1 to %d pixels", MAX_TEXT_SIZE);
}

/* Without a gravity the offset places the first baseline, and in the north the top of the letters themselves.
 */
static Status plan_annotation(Plan *plan, const Action *action, Error *error) {
    TextParams params = action->prepared.lettering;
    params.offset = action->geometry.at;
    params.at_baseline = action->style.gravity == GRAVITY_UNSET;
    if (!params.at_baseline && params.gravity <= GRAVITY_NORTHEAST) params.offset.y -= params.box.ink.at.y;
    return plan_mixing(plan, (Step){&text_op, &params}, error);
}

static Status annotate_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (ListedImage *image = list.at; image < list.at + list.count; image++) {
        Action own = *action;
        TRY(expand_for_image(session, image, action->text, &action->style, &own.prepared.lettering.text,
                             error));
        /* Images with the same text keep the same action, and so can be a batch. */
        TRY(strcmp(own.prepared.lettering.text, action->text) == 0
                ? add_action(session, image, action, error)
                : add_made_action(session, image, own, error));
    }
    return STATUS_OK;
}

static const Word words[] = {
    {"-annotate", "+X+Y", parse_text_place, ARGUMENT(geometry), .second_value = "TEXT",
     .parse_second = parse_annotation, .plan = plan_annotation, .perform = annotate_list,
     .help = "Writes by `-gravity`. The text may have escapes and several lines."},
    {"-font", "NAME", parse_text, SETTING(font),
     .help = "A font file, or an installed font such as DejaVu-Sans-Bold."},
    {"-pointsize", "N", parse_real, SETTING(point_size), 1, MAX_TEXT_SIZE,
     .help = "12 by default. A point is a pixel unless `-density` is given."},
    {"-fill", "COLOUR", parse_magick_color, SETTING(fill), .help = "Of text; black by default."},
    {0},
};

const WordGroup text_words = {"Text", words};
