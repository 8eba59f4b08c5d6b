#include "cli/magick/images/layout.h"

#include "cli/magick/images/content.h"
#include "cli/magick/images/evaluate.h"
#include "ops/color/conform.h"
#include "ops/color/extract.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

Status plan_gray(Plan *plan, Luma luma, Error *error) {
    if (color_channels(&plan->shape) == 3) plan->metadata.palette_size = 0;
    return plan_add(plan, (Step){&gray_op, &(GrayParams){luma}}, error);
}

Status plan_channels(Plan *plan, int colors, bool alpha, Error *error) {
    if (colors == 1) TRY(plan_gray(plan, LUMA_REC709, error));
    if (!alpha) TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    Shape *shape = &plan->shape;
    return plan_conform(plan, picture_shape(shape->width, shape->height, colors + alpha, shape->maxval), error);
}

/* The action's `choice` is the number of colour channels, and its `count` 1 for alpha. */
static Status plan_given_channels(Plan *plan, const Action *action, Error *error) {
    return plan_channels(plan, action->choice, action->count, error);
}

Status drop_idle_channels(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (ListedImage *image = list.at; image < list.at + list.count; image++) {
        Content content;
        TRY(examine_image(session, image, &content, error));
        int colors = color_channels(&operand_image(image->held, image->index)->shape);
        Action fewer = {.plan = plan_given_channels,
                        .effect = MOVES_PIXELS,
                        .choice = content.is_gray && action->makes_gray ? 1 : colors,
                        .count = !content.is_opaque};
        TRY(add_made_action(session, image, fewer, error));
    }
    return STATUS_OK;
}
