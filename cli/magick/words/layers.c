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
    ListedImage joined = {list.at->source,
                          &append_op,
                          session_copy(session, &params, sizeof params),
                          action->style.background,
                          list.at->held,
                          .scene = list.at->scene,
                          .label = list.at->label,
                          .notes = list.at->notes};
    return joined.params ? replace_images(session, 0, list.count, &joined, 1, error) : FAIL_MEMORY(error);
}

enum { LAYERS_FLATTEN, LAYERS_MERGE, LAYERS_MOSAIC };

/* The action's geometry, if it has one, is the part of the virtual canvas to keep. */
static Status plan_bottom_layer(Plan *plan, const Action *action, Error *error) {
    Rectangle page = page_of(&plan->metadata, size_of(&plan->shape));
    Rectangle kept = {action->geometry.is_given ? typed_size(&action->geometry) : page.size,
                      action->geometry.at};
    bool keeps_canvas = action->choice == LAYERS_MERGE && plan->metadata.page.size.width > 0;
    plan->metadata.page = (Rectangle){keeps_canvas ? page.size : kept.size, kept.at};
    return plan_on_canvas(plan, action, kept.size, (Offset){page.at.x - kept.at.x, page.at.y - kept.at.y},
                          action->style.background, error);
}

static Rectangle place_of(const ListedImage *layer) {
    const OperandImage *held = operand_image(layer->held, layer->index);
    return (Rectangle){size_of(&held->shape), held->metadata.page.at};
}

/* A merge just holds all layers. A mosaic starts at the origin, and also holds the first one's virtual canvas.
 */
static Geometry bounds_of(ImageList layers, int method) {
    const OperandImage *first = operand_image(layers.at->held, layers.at->index);
    Size canvas = page_of(&first->metadata, size_of(&first->shape)).size;
    Offset start = place_of(layers.at).at, end = start;
    for (int64_t i = 0; i < layers.count; i++) {
        Rectangle place = place_of(&layers.at[i]);
        start = (Offset){min64(start.x, place.at.x), min64(start.y, place.at.y)};
        end =
            (Offset){max64(end.x, place.at.x + place.size.width), max64(end.y, place.at.y + place.size.height)};
    }
    if (method == LAYERS_MERGE)
        return (Geometry){true, (double)(end.x - start.x), (double)(end.y - start.y), start};
    return (Geometry){true, (double)max64(end.x, canvas.width), (double)max64(end.y, canvas.height)};
}

static Status flatten_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    const Action *bottom = action;
    if (list.count > 1) TRY(hold_images(session, (ImageList){list.at + 1, list.count - 1}, error));
    if (action->choice != LAYERS_FLATTEN) {
        TRY(hold_image(session, list.at, error));
        Action bounded = *action;
        bounded.geometry = bounds_of(list, action->choice);
        if (!(bottom = session_copy(session, &bounded, sizeof bounded))) return FAIL_MEMORY(error);
    }
    TRY(add_canvas(session, list.at, bottom, error));
    for (int64_t i = 1; i < list.count; i++) {
        Action layer = *action;
        Offset at = place_of(&list.at[i]).at, origin = bottom->geometry.at;
        layer.style.gravity = GRAVITY_UNSET;
        layer.spares_outside = true;
        layer.geometry = (Geometry){.at = {at.x - origin.x, at.y - origin.y}};
        TRY(add_overlay(session, i, layer, error));
    }
    return replace_images(session, 1, list.count - 1, NULL, 0, error);
}

/* Frames are read whole, and the writers store only what changes, so optimising has nothing left to do. */
static Status parse_layers(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    if (action->choice > LAYERS_MOSAIC) return STATUS_OK;
    action->plan = plan_bottom_layer;
    action->perform = flatten_list;
    action->effect = MIXES_PIXELS;
    return check_canvas_blend(action, error);
}

#define LAYER_METHODS                                                                                          \
    NAMES("Flatten", "Merge", "Mosaic", "Coalesce", "Optimize", "OptimizeFrame", "OptimizePlus",               \
          "OptimizeTransparency")

static const Word words[] = {
    {"-append", .perform = append_list, .is_for_list = true,
     .help = "Joins the list downwards, or with `+` across, by `-gravity` and on `-background`."},
    {"+append", .perform = append_list, .is_for_list = true},
    {"-composite", .perform = composite_list, .is_for_list = true,
     .help =
         "Lays the second image on the first, by `-compose`, `-gravity` and `-geometry`. A third is a mask."},
    {"-flatten", .check = check_canvas_blend, .plan = plan_bottom_layer, .perform = flatten_list,
     .is_for_list = true,
     .help = "Lays all images on `-background`, each at its place on the first one's virtual canvas."},
    {"-mosaic", NULL, parse_layers, .choices = LAYER_METHODS, .implied = "Mosaic", .perform = flatten_list,
     .is_for_list = true, .help = "The same, on a canvas that grows to the right and downwards to hold them."},
    {"-coalesce", .plan = plan_coalesce, .effect = MAPS_COLORS, .is_for_list = true,
     .help = "Makes each frame whole."},
    {"-deconstruct", .plan = plan_coalesce, .effect = MAPS_COLORS, .is_for_list = true,
     .help = "As `-layers OptimizeFrame`."},
    {"-layers", "METHOD", parse_layers, .choices = LAYER_METHODS, .plan = plan_coalesce, .effect = MAPS_COLORS,
     .is_for_list = true,
     .help = "Merge flattens on a canvas that just holds the images. An animation is always written with only "
             "what changes."},
    {0},
};

const WordGroup layer_words = {"Combining", words};
