#include "cli/magick/words/framing.h"

#include <math.h>
#include <stdlib.h>

#include "cli/magick/images/compose.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/images/steps.h"
#include "cli/show/messages.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/trim.h"

enum { MAX_TILES = 1 << 20 };

static Status add_tile(Session *session, ListedImage image, const Action *action, Rectangle tile,
                       Error *error) {
    if (session->count > MAX_TILES) return FAIL(error, "-crop may make %d tiles", MAX_TILES);
    Action crop = *action;
    crop.style.gravity = GRAVITY_UNSET;
    crop.geometry = (Geometry){true, (double)tile.size.width, (double)tile.size.height, tile.at};
    TRY(add_made_action(session, &image, crop, error));
    return add_image(session, image, error);
}

/* Where piece `index` of `count` starts along a side, or ends for `is_end`. Pieces share `overlap` pixels. */
static int64_t cut_at(int64_t side, int64_t count, int64_t overlap, int64_t index, bool is_end) {
    double step = fmax((double)(side - llabs(overlap)) / (double)count, 1);
    return (int64_t)(step * (double)(index + is_end) + .5) + (is_end ? max64(overlap, 0) : max64(-overlap, 0));
}

static Status add_equal_pieces(Session *session, ListedImage image, const Action *action, Size size,
                               Offset origin, Error *error) {
    Size grid = typed_size(&action->geometry);
    Offset overlap = action->geometry.at;
    for (int64_t row = 0; row < min64(grid.height, size.height - llabs(overlap.y)); row++)
        for (int64_t column = 0; column < min64(grid.width, size.width - llabs(overlap.x)); column++) {
            Offset start = {cut_at(size.width, grid.width, overlap.x, column, false),
                            cut_at(size.height, grid.height, overlap.y, row, false)};
            Size piece = {cut_at(size.width, grid.width, overlap.x, column, true) - start.x,
                          cut_at(size.height, grid.height, overlap.y, row, true) - start.y};
            TRY(add_tile(session, image, action, (Rectangle){piece, {origin.x + start.x, origin.y + start.y}},
                         error));
        }
    return STATUS_OK;
}

static Status add_tiles(Session *session, ListedImage image, const Action *action, Error *error) {
    const OperandImage *held = operand_image(image.held, image.index);
    Size size = size_of(&held->shape), tile = region_size(&action->geometry, size);
    Rectangle page = page_of(&held->metadata, size);
    if (action->geometry.is_area) return add_equal_pieces(session, image, action, size, page.at, error);
    if (tile.width >= size.width && tile.height >= size.height) return add_image(session, image, error);
    tile = (Size){tile.width ? tile.width : page.size.width, tile.height ? tile.height : page.size.height};
    for (int64_t y = 0; y < page.size.height; y += tile.height)
        for (int64_t x = 0; x < page.size.width; x += tile.width)
            TRY(add_tile(session, image, action, (Rectangle){tile, {x, y}}, error));
    return STATUS_OK;
}

static Status crop_list(Session *session, const Action *action, Error *error) {
    const Geometry *geometry = &action->geometry;
    bool is_placed = geometry->has_offset ||
                     ((geometry->is_percent || geometry->is_ratio) && action->style.gravity != GRAVITY_UNSET);
    ImageList list = current_list(session);
    if (is_placed && !geometry->is_area) {
        for (int64_t i = 0; i < list.count; i++)
            TRY(add_action(session, &list.at[i], action, error));
        return STATUS_OK;
    }
    TRY(hold_images(session, list, error));
    for (int64_t i = 0; i < list.count; i++)
        TRY(add_tiles(session, current_list(session).at[i], action, error));
    return replace_images(session, 0, list.count, NULL, 0, error);
}

static Status check_crop(const Action *action, Error *error) {
    const Geometry *geometry = &action->geometry;
    if (!geometry->is_area || (geometry->width >= 1 && geometry->height >= 1 && !geometry->is_exact))
        return STATUS_OK;
    return FAIL_USAGE(error, "equal pieces need both counts and no '!', as in 3x1@");
}

static Status plan_shave(Plan *plan, const Action *action, Error *error) {
    Size image = size_of(&plan->shape), margins = margin_size(&action->geometry, image);
    if (2 * margins.width >= image.width || 2 * margins.height >= image.height) {
        if (!action->style.is_quiet)
            print_warning(action->name, "it would leave nothing, so the image stays whole");
        return STATUS_OK;
    }
    Size canvas = page_of(&plan->metadata, image).size;
    plan->metadata.page.size =
        (Size){max64(canvas.width - 2 * margins.width, 0), max64(canvas.height - 2 * margins.height, 0)};
    return plan_add(plan, (Step){&shave_op, &margins}, error);
}

static Status plan_extent(Plan *plan, const Action *action, Error *error) {
    Size image = size_of(&plan->shape), size = region_size(&action->geometry, image);
    size = (Size){size.width ? size.width : image.width, size.height ? size.height : image.height};
    Offset at = place_with_offset(image, size, action->style.gravity, action->geometry.at);
    TRY(plan_on_canvas(plan, action, size, (Offset){-at.x, -at.y}, action->style.background, error));
    scale_page(plan, image);
    return STATUS_OK;
}

static Status add_canvases(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++)
        TRY(add_canvas(session, &list.at[i], action, error));
    return STATUS_OK;
}

/* It is planned once trim, which is the last stage by then, has become a crop. */
static Status follow_trim(Plan *plan, const Step *step, Error *error) {
    const CropParams *crop = plan->stages[plan->count - 1].params;
    plan->metadata.page.at.x += crop->kept.at.x;
    plan->metadata.page.at.y += crop->kept.at.y;
    return STATUS_OK;
}

static Status plan_trim(Plan *plan, const Action *action, Error *error) {
    static const Op trimmed_op = {.name = "trim", .kind = OP_ROWS, .expand = follow_trim};
    plan->metadata.page = page_of(&plan->metadata, size_of(&plan->shape));
    TRY(plan_add(plan, (Step){&trim_op, &(TrimParams){action->style.fuzz}}, error));
    return plan_add(plan, (Step){&trimmed_op}, error);
}

static Status plan_repage(Plan *plan, const Action *action, Error *error) {
    const Geometry *geometry = &action->geometry;
    Rectangle *page = &plan->metadata.page;
    Size size = typed_size(geometry);
    if (!geometry->is_given) *page = (Rectangle){0};
    if (geometry->has_width) page->size = (Size){size.width, geometry->has_height ? size.height : size.width};
    if (geometry->is_exact) {
        page->at = (Offset){page->at.x + geometry->at.x, page->at.y + geometry->at.y};
    } else if (geometry->has_offset) {
        page->at = geometry->at;
        if (page->size.width == 0 && page->at.x > 0) page->size.width = plan->shape.width + page->at.x;
        if (page->size.height == 0 && page->at.y > 0) page->size.height = plan->shape.height + page->at.y;
    }
    return STATUS_OK;
}

#define TAKES_GEOMETRY "GEOMETRY", parse_geometry, ARGUMENT(geometry)

static const Word words[] = {
    {"-crop", TAKES_GEOMETRY, .check = check_crop, .plan = plan_crop_action, .effect = MOVES_PIXELS,
     .perform = crop_list,
     .help =
         "One rectangle if it has an offset, or is a percentage or ratio under `-gravity`. Otherwise tiles; "
         "`3x2@` gives equal pieces."},
    {"-shave", TAKES_GEOMETRY, .plan = plan_shave, .effect = MOVES_PIXELS, .help = "Cuts from every edge."},
    {"-trim", .plan = plan_trim, .effect = MOVES_PIXELS,
     .help = "Removes the border that is within `-fuzz` of the corners' colour."},
    {"-extent", TAKES_GEOMETRY, .check = check_canvas_blend, .perform = add_canvases, .plan = plan_extent,
     .help = "Lays the image on `-background`, by `-gravity`. `W:H` crops to that shape, and `W:H#` pads."},
    {"-border", TAKES_GEOMETRY, .check = check_canvas_blend, .perform = add_canvases, .plan = plan_border,
     .help = "In `-bordercolor`."},
    {"-repage", TAKES_GEOMETRY, .plan = plan_repage, .effect = MOVES_PIXELS,
     .help = "Sets or clears the virtual canvas, on which `-crop` and `-trim` leave an image."},
    {"+repage", .plan = plan_repage, .effect = MOVES_PIXELS},
    {0},
};

const WordGroup framing_words = {"Cropping and padding", words};
