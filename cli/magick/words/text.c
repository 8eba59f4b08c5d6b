#include "cli/magick/words/text.h"

#include <math.h>
#include <string.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/blend.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/values/color.h"
#include "ops/engine/planner.h"

/* Two signed numbers alone are an offset. Any other list starts with the angles of the two axes. */
static Status parse_text_place(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    if (!strpbrk(text, "xX") && *text && strchr("+-", *text) && strpbrk(text + 1, "+-"))
        return parse_geometry(option, text, &action->geometry, error);
    const double *at = action->numbers.at;
    TRY(parse_numbers(option, text, &action->numbers, error));
    if (number_or(&action->numbers, 1, at[0]) != at[0])
        return FAIL_USAGE(error,
                          "gpuimg does not support slanted text; expected equal angles, as in 30x30+10+20");
    action->geometry.at = (Offset){llround(at[2]), llround(at[3])};
    return STATUS_OK;
}

static Status parse_annotation(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_pattern(option, text, &action->text, error));
    action->preparer = &text_op;
    action->prepared.lettering =
        (TextParams){text, text_style(&action->style), gravity_or_corner(&action->style)};
    action->prepared.lettering.style.degrees = action->numbers.at[0];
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
    if (!params.at_baseline && params.gravity <= GRAVITY_NORTHEAST) params.offset.y -= params.box.headroom;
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
    {"-annotate", "[AxA]+X+Y", parse_text_place, .max = 4, .second_value = "TEXT",
     .parse_second = parse_annotation, .plan = plan_annotation, .perform = annotate_list,
     .help = "Writes by `-gravity`, turned by A degrees; A may stand alone. The text may have escapes and "
             "several lines."},
    {"-font", "NAME", parse_text, SETTING(font),
     .help = "A font file, or an installed font such as DejaVu-Sans-Bold. For Helvetica, Arial, Times and "
             "Courier the system's nearest will do."},
    {"-pointsize", "N", parse_real, SETTING(point_size), 1, MAX_TEXT_SIZE,
     .help = "12 by default. A point is a pixel unless `-density` is given."},
    {"-fill", "COLOUR", parse_magick_color, SETTING(fill), .help = "Of text; black by default."},
    {0},
};

const WordGroup text_words = {"Text", words};
