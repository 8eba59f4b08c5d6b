#include "cli/magick/images/compose.h"

#include "cli/magick/images/blend.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/planes.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/values/color.h"
#include "ops/color/extract.h"
#include "ops/color/gray.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

static Offset place_overlay(const Action *action, Size image, Size overlay) {
    const Geometry *geometry = &action->geometry;
    if (action->style.tiles_overlay) return (Offset){0, 0};
    /* For the operator, unlike the command, gravity places the geometry's box even if the overlay is smaller.
     */
    if (geometry->has_width && geometry->has_height && !geometry->is_percent && action->role == ROLE_OPERATOR)
        overlay = typed_size(geometry);
    return place_with_offset(image, overlay, action->style.gravity, geometry->at);
}

static Size overlay_size(const Action *action) {
    return size_of(&operand_image(action->overlay, 0)->shape);
}

static Status plan_overlay(Plan *plan, const Action *action, Error *error) {
    return plan_blend(plan, action, place_overlay(action, size_of(&plan->shape), overlay_size(action)), error);
}

static Status plan_without_profile(Plan *plan, const Action *action, Error *error) {
    bytes_free(&plan->metadata.icc);
    return STATUS_OK;
}

static Status hold_as_overlay(Session *session, ListedImage *overlay, Error *error) {
    static const Action drop_profile = {.plan = plan_without_profile, .effect = SETS_METADATA};
    TRY(add_action(session, overlay, &drop_profile, error));
    return hold_images(session, (ImageList){overlay, 1}, error);
}

Status check_canvas_blend(const Action *action, Error *error) {
    if (action->style.compose != COMPOSE_AS_ALPHA) return STATUS_OK;
    return FAIL_USAGE(error,
                      "gpuimg supports -compose CopyAlpha only for -composite; put -compose Over before it");
}

Status add_canvas(Session *session, ListedImage *image, const Action *action, Error *error) {
    int compose = action->style.compose;
    if (compose == BLEND_OVER || compose == BLEND_SRC || compose == COMPOSE_COPY)
        return add_action(session, image, action, error);
    TRY(hold_image(session, image, error));
    ListedImage overlay = *image;
    TRY(hold_as_overlay(session, &overlay, error));
    Action blended = *action;
    blended.overlay = overlay.held;
    blended.spares_outside = true;
    return add_made_action(session, image, blended, error);
}

static Status lay_on(Session *session, ListedImage *below, ListedImage *overlay, Action action, Error *error) {
    TRY(hold_as_overlay(session, overlay, error));
    action.plan = plan_overlay;
    action.effect = MIXES_PIXELS;
    action.overlay = overlay->held;
    return add_made_action(session, below, action, error);
}

/* Here the second image is being planned, and the action's overlay is the first. */
static Status plan_in_place(Plan *plan, const Action *action, Color around, Error *error) {
    Offset at = place_overlay(action, overlay_size(action), size_of(&plan->shape));
    TRY(metadata_copy(&plan->metadata, &operand_image(action->overlay, 0)->metadata, error));
    return plan_on_canvas(plan, &(Action){.style.compose = COMPOSE_COPY}, overlay_size(action), at, around,
                          error);
}

enum { KEEPS_UNCOVERED = 1 }; /* the `choice` of a mask that clears nothing beyond its edges */

/* A mask is its alpha, and clears what it does not cover. One without alpha is its intensity, and leaves the
 * rest as it was. Either becomes a gray layer to lay on the first image's alpha. */
static Status plan_mask(Plan *plan, const Action *action, Error *error) {
    if (!has_alpha(&plan->shape)) {
        TRY(plan_add(plan, (Step){&gray_op, &(GrayParams){LUMA_REC709}}, error));
        return plan_in_place(plan, action, COLOR_NONE, error);
    }
    TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_ALPHA}}, error));
    return plan_in_place(plan, action, action->choice == KEEPS_UNCOVERED ? COLOR_NONE : (Color){.given = true},
                         error);
}

static Status plan_alpha_plane(Plan *plan, const Action *action, Error *error) {
    return plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_ALPHA}}, error);
}

/* Lays the list's second image, a mask, on the alpha of its first. */
static Status merge_with_mask(Session *session, Error *error) {
    static const Action alpha_plane = {.plan = plan_alpha_plane};
    ImageList list = current_list(session);
    Planes planes;
    TRY(split_image(session, list.at, &planes, error));
    planes.count = planes.colors + 1;
    ListedImage *alpha = &planes.at[planes.colors];
    *alpha = *list.at;
    TRY(add_action(session, alpha, &alpha_plane, error));
    TRY(lay_on(session, alpha, &list.at[1], (Action){0}, error));
    TRY(join_planes(session, &planes, list.at, error));
    return replace_images(session, 1, 1, NULL, 0, error);
}

/* Makes the list's second image the alpha of its first. */
static Status take_as_alpha(Session *session, Action action, Error *error) {
    ImageList list = current_list(session);
    if (action.style.tiles_overlay)
        return FAIL_USAGE(error, "gpuimg does not support -tile with -compose CopyAlpha");
    TRY(hold_images(session, (ImageList){list.at, 1}, error));
    action.plan = plan_mask;
    action.effect = MIXES_PIXELS;
    action.overlay = list.at->held;
    TRY(add_made_action(session, &list.at[1], action, error));
    return merge_with_mask(session, error);
}

Status add_overlay(Session *session, int64_t index, Action action, Error *error) {
    ImageList list = current_list(session);
    return lay_on(session, list.at, list.at + index, action, error);
}

/* Composites the list's first two images, and lets the result show through the third. */
static Status composite_with_mask(Session *session, const Action *action, Error *error) {
    TRY(hold_images(session, (ImageList){current_list(session).at, 1}, error));
    ListedImage below = current_list(session).at[0], mask = current_list(session).at[2];
    TRY(replace_images(session, 2, 1, NULL, 0, error));
    TRY(composite_list(session, action, error));
    TRY(add_image(session, mask, error));
    TRY(take_as_alpha(session, (Action){.choice = KEEPS_UNCOVERED}, error));
    TRY(lay_on(session, &below, current_list(session).at, (Action){0}, error));
    return replace_images(session, 0, 1, &below, 1, error);
}

Status composite_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    if (list.count < 2) return FAIL(error, "compositing needs two images");
    if (list.count > 3)
        return FAIL(error, "compositing takes two images and a mask, and has %d", (int)list.count);
    if (list.count == 3) return composite_with_mask(session, action, error);
    Action overlay = *action;
    overlay.geometry = list.at[1].placement ? *list.at[1].placement : (Geometry){0};
    if (overlay.geometry.has_width || overlay.geometry.has_height)
        TRY(add_made_action(session, &list.at[1], resampling_action(action, &overlay.geometry, RESAMPLE_RESIZE),
                            error));
    if (action->style.compose == COMPOSE_AS_ALPHA) return take_as_alpha(session, overlay, error);
    TRY(add_overlay(session, 1, overlay, error));
    return replace_images(session, 1, 1, NULL, 0, error);
}
