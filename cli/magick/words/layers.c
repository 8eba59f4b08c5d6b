#include "cli/magick/words/layers.h"

#include <string.h>

#include "cli/magick/images/compose.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/images/steps.h"
#include "ops/combine/append.h"
#include "ops/engine/operand.h"

static Status plan_first_profile(Plan *plan, const Action *action, Error *error) {
    const OperandImage *first = operand_image(action->overlay, 0);
    bytes_free(&plan->metadata.icc);
    if (color_channels(&first->shape) == color_channels(&plan->shape))
        bytes_append(&plan->metadata.icc, first->metadata.icc.data, first->metadata.icc.size);
    return bytes_status(&plan->metadata.icc, error);
}

/* ImageMagick joins samples as they are. Under the first one's profile, the op converts no image either. */
static Status hold_under_one_profile(Session *session, ImageList list, Error *error) {
    TRY(hold_images(session, list, error));
    Action relabel = {.plan = plan_first_profile, .effect = SETS_METADATA, .overlay = list.at->held};
    const Bytes *first = &operand_image(relabel.overlay, 0)->metadata.icc;
    for (int64_t i = 1; i < list.count; i++) {
        const Bytes *own = &operand_image(relabel.overlay, i)->metadata.icc;
        if (own->size != first->size || (own->size > 0 && memcmp(own->data, first->data, own->size) != 0))
            TRY(add_made_action(session, &list.at[i], relabel, error));
    }
    return hold_images(session, list, error);
}

static Status append_list(Session *session, const Action *action, Error *error) {
    AppendParams params = {action->name[0] == '+', action->name[0] == '-', gravity_or_corner(&action->style)};
    ImageList list = current_list(session);
    if (list.count == 1) return STATUS_OK;
    TRY(hold_under_one_profile(session, list, error));
    OperandImage *first = (OperandImage *)operand_image(list.at->held, 0);
    /* The result keeps the first image's virtual canvas, though it is larger. */
    if (!first->metadata.has_page) first->metadata.page = (Rectangle){size_of(&first->shape)};
    first->metadata.has_page = true;
    first->metadata.palette_size = 0;
    ListedImage joined = {
        list.at->source,          &append_op,    session_copy(session, &params, sizeof params),
        action->style.background, list.at->held, .scene = list.at->scene,
        .label = list.at->label};
    return joined.params ? replace_images(session, 0, list.count, &joined, 1, error) : FAIL_MEMORY(error);
}

static Status plan_bottom_layer(Plan *plan, const Action *action, Error *error) {
    Rectangle page = page_of(&plan->metadata, size_of(&plan->shape));
    plan->metadata.page = (Rectangle){page.size};
    return plan_on_canvas(plan, action, page.size, page.at, action->style.background, error);
}

static Status flatten_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    TRY(add_action(session, list.at, action, error));
    if (list.count > 1) TRY(hold_images(session, (ImageList){list.at + 1, list.count - 1}, error));
    for (int64_t i = 1; i < list.count; i++) {
        Action layer = *action;
        layer.style.gravity = GRAVITY_UNSET;
        layer.geometry = (Geometry){.at = operand_image(list.at[i].held, list.at[i].index)->metadata.page.at};
        TRY(add_overlay(session, i, layer, error));
    }
    return replace_images(session, 1, list.count - 1, NULL, 0, error);
}

static Status check_flatten(const Action *action, Error *error) {
    if (action->plan != plan_bottom_layer || action->style.compose == BLEND_OVER) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg supports it with -compose Over; put that before it");
}

/* Frames are read whole, and the writers store only what changes, so optimising has nothing left to do. */
static Status parse_layers(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    if (action->choice > 0) return STATUS_OK;
    action->plan = plan_bottom_layer;
    action->perform = flatten_list;
    action->effect = MIXES_PIXELS;
    return STATUS_OK;
}

static const Word words[] = {
    {"-append", .perform = append_list,
     .help = "Joins the list downwards, or with `+` across, by `-gravity` and on `-background`."},
    {"+append", .perform = append_list},
    {"-composite", .check = check_blend, .perform = composite_list,
     .help =
         "Lays the second image on the first, by `-compose`, `-gravity` and `-geometry`. A third is a mask."},
    {"-flatten", .check = check_flatten, .plan = plan_bottom_layer, .perform = flatten_list,
     .help = "Lays all images on `-background`, each at its place on the first one's virtual canvas."},
    {"-coalesce", .plan = plan_coalesce, .effect = MAPS_COLORS, .help = "Makes each frame whole."},
    {"-layers", "METHOD", parse_layers,
     .choices =
         NAMES("Flatten", "Coalesce", "Optimize", "OptimizeFrame", "OptimizePlus", "OptimizeTransparency"),
     .check = check_flatten, .plan = plan_coalesce, .effect = MAPS_COLORS,
     .help = "An animation is always written with only what changes."},
    {0},
};

const WordGroup layer_words = {"Combining", words};
