#include "cli/magick/images/reshape.h"

#include <math.h>

#include "cli/magick/images/blend.h"
#include "cli/magick/images/steps.h"
#include "cli/magick/values/color.h"
#include "cli/show/messages.h"
#include "ops/color/conform.h"
#include "ops/engine/planner.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/extent.h"
#include "ops/geometry/pad.h"
#include "ops/geometry/resize.h"
#include "ops/geometry/rotate.h"

int resampling_filter(const Action *action, bool would_show) {
    if (action->choice == RESAMPLE_SCALE) return FILTER_AREA;
    if (action->choice == RESAMPLE_SAMPLE) return FILTER_SAMPLE;
    if (action->style.filter != UNSET) return action->style.filter;
    return would_show && action->choice == RESAMPLE_RESIZE ? FILTER_MITCHELL : FILTER_LANCZOS;
}

Status plan_resampling_action(Plan *plan, const Action *action, Error *error) {
    Size before = size_of(&plan->shape), size = resized_size(&action->geometry, before);
    if (size.width < 1 || size.height < 1) return FAIL(error, "%s leaves the image no pixels", action->name);
    if (same_size(size, before)) return STATUS_OK;
    bool enlarges = (double)size.width * (double)size.height > (double)before.width * (double)before.height;
    int filter =
        resampling_filter(action, enlarges || has_alpha(&plan->shape) || plan->metadata.palette_size > 0);
    TRY(plan_add(plan, (Step){&resize_op, &(ResizeParams){{FIT_EXACTLY, size}, filter}}, error));
    scale_page(plan, before);
    return STATUS_OK;
}

/* The decoder scales by eighths, up to twice the size. */
Size hinted_size(const Action *hint, Size image) {
    const Geometry *asked = &hint->style.defines.jpeg_size;
    double down = asked->has_height ? asked->height : asked->width;
    double share = fmax(asked->width / (double)image.width, down / (double)image.height);
    int64_t eighths = clamp64((int64_t)(8 * share + .5), 1, 16);
    return (Size){ceil_div(image.width * eighths, 8), ceil_div(image.height * eighths, 8)};
}

Status plan_size_hint(Plan *plan, const Action *action, Error *error) {
    Size size = hinted_size(action, size_of(&plan->shape));
    ResizeParams params = {{FIT_EXACTLY, size}, size.width > plan->shape.width ? FILTER_LANCZOS : FILTER_AREA};
    plan->metadata.page = (Rectangle){size};
    return plan_add(plan, (Step){&resize_op, &params}, error);
}

Action resampling_action(const Action *model, const Geometry *geometry, int method) {
    return (Action){model->name,           .plan = plan_resampling_action, .effect = MIXES_PIXELS,
                    .style = model->style, .geometry = *geometry,          .choice = method};
}

Status plan_orientation(Plan *plan, int orientation, Error *error) {
    Rectangle *page = &plan->metadata.page;
    bool flops = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool flips = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    if (flops && page->size.width) page->at.x = page->size.width - plan->shape.width - page->at.x;
    if (flips && page->size.height) page->at.y = page->size.height - plan->shape.height - page->at.y;
    if (orientation >= 5) *page = (Rectangle){{page->size.height, page->size.width}, {page->at.y, page->at.x}};
    return plan_add(plan, (Step){&orient_op, &orientation}, error);
}

Status plan_auto_orient(Plan *plan, const Action *action, Error *error) {
    int orientation = plan->metadata.orientation;
    plan->metadata.orientation = 1;
    return orientation > 1 ? plan_orientation(plan, orientation, error) : STATUS_OK;
}

/* ImageMagick goes on with one transparent pixel. */
static Status plan_missed_crop(Plan *plan, const Action *action, Error *error) {
    Color clear = action->style.background;
    clear.transparency = 255;
    if (!action->style.is_quiet) print_warning(action->name, "the rectangle lies outside the image");
    plan->metadata.page.at = (Offset){-1, -1};
    TRY(plan_conform(plan, shape_for_color(plan->shape, clear), error));
    return plan_add(plan, (Step){&canvas_op, &(CanvasParams){{1, 1}, {1, 1}, clear}}, error);
}

Status plan_crop_action(Plan *plan, const Action *action, Error *error) {
    const Geometry *geometry = &action->geometry;
    Size image = size_of(&plan->shape), asked = region_size(geometry, image);
    Rectangle page = page_of(&plan->metadata, image);
    Size size = {asked.width ? asked.width : page.size.width, asked.height ? asked.height : page.size.height};
    Offset at = place_with_offset(image, size, action->style.gravity, geometry->at);
    Rectangle kept = part_inside((Rectangle){size, {at.x - page.at.x, at.y - page.at.y}}, image);
    plan->metadata.page = (Rectangle){page.size, {page.at.x + kept.at.x, page.at.y + kept.at.y}};
    if (kept.size.width == 0 || kept.size.height == 0) return plan_missed_crop(plan, action, error);
    if (geometry->is_exact)
        plan->metadata.page = (Rectangle){asked, {page.at.x + kept.at.x - at.x, page.at.y + kept.at.y - at.y}};
    return plan_add(plan, (Step){&crop_op, &(CropParams){kept}}, error);
}

Status plan_on_canvas(Plan *plan, const Action *action, Size size, Offset at, Color color, Error *error) {
    if (!action->overlay && action->style.compose != COMPOSE_COPY && action->style.compose != BLEND_SRC)
        return plan_add(plan, (Step){&extent_op, &(ExtentParams){{size, {-at.x, -at.y}}, .color = color}},
                        error);
    TRY(plan_conform(plan, shape_for_color(plan->shape, color), error));
    if (!action->overlay) return plan_add(plan, (Step){&canvas_op, &(CanvasParams){size, at, color}}, error);
    /* An image that lies beyond the canvas leaves it blank. */
    TRY(plan_add(plan, (Step){&canvas_op, &(CanvasParams){size, {size.width, size.height}, color}}, error));
    return plan_blend(plan, action, at, error);
}

Status plan_border(Plan *plan, const Action *action, Error *error) {
    Size image = size_of(&plan->shape), margins = margin_size(&action->geometry, image);
    Size *canvas = &plan->metadata.page.size;
    if (canvas->width) canvas->width += 2 * margins.width;
    if (canvas->height) canvas->height += 2 * margins.height;
    return plan_on_canvas(plan, action,
                          (Size){image.width + 2 * margins.width, image.height + 2 * margins.height},
                          (Offset){margins.width, margins.height}, action->style.border_color, error);
}

Status plan_coalesce(Plan *plan, const Action *action, Error *error) {
    Size image = size_of(&plan->shape);
    Rectangle page = page_of(&plan->metadata, image);
    if (action->geometry.is_given) page.size = typed_size(&action->geometry);
    plan->metadata.page = (Rectangle){page.size};
    if (same_size(page.size, image) && page.at.x == 0 && page.at.y == 0) return STATUS_OK;
    return plan_on_canvas(plan, &(Action){.style.compose = COMPOSE_COPY}, page.size, page.at, COLOR_NONE,
                          error);
}
