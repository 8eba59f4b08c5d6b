#include "cli/magick/images/planes.h"

#include "cli/magick/images/evaluate.h"
#include "ops/color/extract.h"
#include "ops/combine/merge.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

static Status plan_plane(Plan *plan, const Action *action, Error *error) {
    bytes_free(&plan->metadata.icc);
    plan->metadata.palette_size = 0;
    return plan_add(plan, (Step){&extract_op, &(ExtractParams){action->choice}}, error);
}

Status split_image(Session *session, ListedImage *image, Planes *planes, Error *error) {
    TRY(hold_images(session, (ImageList){image, 1}, error));
    const Shape *shape = &operand_image(image->held, 0)->shape;
    *planes = (Planes){.count = shape->channels, .colors = color_channels(shape)};
    for (int c = 0; c < planes->count; c++) {
        planes->at[c] = *image;
        TRY(add_made_action(session, &planes->at[c], (Action){.plan = plan_plane, .choice = c}, error));
    }
    return STATUS_OK;
}

static Status plan_old_metadata(Plan *plan, const Action *action, Error *error) {
    return metadata_copy(&plan->metadata, &operand_image(action->overlay, 0)->metadata, error);
}

Status join_planes(Session *session, Planes *planes, ListedImage *image, Error *error) {
    Action restore = {.plan = plan_old_metadata, .overlay = image->held};
    TRY(hold_images(session, (ImageList){planes->at, planes->count}, error));
    image->op = planes->count > 1 ? &merge_op : NULL;
    image->params = NULL;
    image->held = planes->at->held;
    return add_made_action(session, image, restore, error);
}

bool is_chosen(const Planes *planes, int index, const Style *style) {
    unsigned bit = index < planes->colors ? 1U << index : CHANNEL_ALPHA;
    return style->channels == CHANNELS_TOGETHER || style->channels & bit;
}

static Status change_planes(Session *session, ListedImage *image, const Action *action, Error *error) {
    Planes planes;
    TRY(split_image(session, image, &planes, error));
    for (int c = 0; c < planes.count; c++)
        if (is_chosen(&planes, c, &action->style)) TRY(add_action(session, &planes.at[c], action, error));
    return join_planes(session, &planes, image, error);
}

static Status change_list(Session *session, const Action *action, bool at_once, Error *error) {
    ImageList list = current_list(session);
    at_once |= action->style.channels == CHANNELS_TOGETHER;
    for (ListedImage *image = list.at; image < list.at + list.count; image++)
        TRY(at_once ? add_action(session, image, action, error) : change_planes(session, image, action, error));
    return STATUS_OK;
}

Status perform_curve(Session *session, const Action *action, Error *error) {
    return change_list(session, action, (action->style.channels & CHANNELS_OF_COLOR) == CHANNELS_OF_COLOR,
                       error);
}

Status perform_filter(Session *session, const Action *action, Error *error) {
    return change_list(session, action, action->style.channels == (CHANNELS_OF_COLOR | CHANNEL_ALPHA), error);
}

Status perform_on_planes(Session *session, const Action *action, Error *error) {
    return change_list(session, action, false, error);
}
