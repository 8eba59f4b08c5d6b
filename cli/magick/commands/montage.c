#include "cli/magick/commands/montage.h"

#include <math.h>

#include "cli/magick/commands/convert.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "ops/combine/montage.h"
#include "ops/combine/sheet.h"

enum { MAX_TILES_ON_A_SIDE = 1 << 20 };

static Status plan_on_background(Plan *plan, const Action *action, Error *error) {
    plan->metadata.has_page = true;
    plan->metadata.page = (Rectangle){0};
    plan->metadata.orientation = 0;
    metadata_drop_blocks(&plan->metadata);
    if (!has_alpha(&plan->shape)) return STATUS_OK;
    return plan_on_canvas(plan, action, size_of(&plan->shape), (Offset){0, 0}, action->style.background, error);
}

/* Only the thumbnails are held. */
static Status make_tiles(Session *session, const Action *output, const Geometry *geometry, Error *error) {
    Action shrink = resampling_action(output, geometry, RESAMPLE_THUMBNAIL);
    Action underlay = {.plan = plan_on_background, .style = output->style};
    Action border = {.plan = plan_border, .style = output->style, .geometry = output->style.border};
    TRY(perform(session, &shrink, error));
    if (border.geometry.is_given) TRY(perform(session, &border, error));
    TRY(perform(session, &underlay, error));
    return hold_images(session, current_list(session), error);
}

static MontageParams plan_layout(const Style *style, const Geometry *geometry, ImageList tiles) {
    Size grid = typed_size(&style->tile), cell = typed_size(geometry), largest = largest_size(tiles.at->held);
    Size margins = margin_size(&style->border, cell);
    cell = (Size){cell.width + 2 * margins.width, cell.height + 2 * margins.height};
    grid = (Size){min64(grid.width, MAX_TILES_ON_A_SIDE), min64(grid.height, MAX_TILES_ON_A_SIDE)};
    if (grid.width == 0)
        grid.width = ceil_div(tiles.count, grid.height ? grid.height : (int64_t)sqrt((double)tiles.count));
    if (!style->tile.has_width || grid.height == 0) grid.height = ceil_div(tiles.count, grid.width);
    MontageParams params = {.columns = grid.width,
                            .rows = grid.height,
                            .cell = {max64(cell.width, largest.width), max64(cell.height, largest.height)},
                            .border = {max64(geometry->at.x, 0), max64(geometry->at.y, 0)},
                            .gravity = style->gravity == GRAVITY_UNSET ? GRAVITY_CENTER : style->gravity,
                            .style = text_style(style),
                            .is_ragged = !geometry->has_width && !geometry->has_height};
    for (int64_t i = 0; i < tiles.count; i++)
        params.has_labels |= tiles.at[i].label && tiles.at[i].label[0];
    return params;
}

/* Adds to the list a sheet of some of its images. */
static Status add_sheet(Session *session, ImageList tiles, MontageParams params, const Style *style,
                        Error *error) {
    static const Source no_file = {"", "", .format_name = "montage"};
    TRY(hold_images(session, tiles, error));
    Bytes labels = {0};
    for (int64_t i = 0; i < tiles.count; i++)
        bytes_append(&labels, tiles.at[i].label ? &tiles.at[i].label : &(const char *){""}, sizeof(char *));
    params.labels = labels.out_of_memory ? NULL : session_copy(session, labels.data, labels.size);
    bytes_free(&labels);
    ListedImage sheet = {&no_file, &montage_op, session_copy(session, &params, sizeof params),
                         style->background, tiles.at->held};
    return params.labels && sheet.params ? add_image(session, sheet, error) : FAIL_MEMORY(error);
}

Status run_montage(Session *session, const Script *script, Error *error) {
    const Action *output = output_action(script);
    const Style *style = &output->style;
    Geometry geometry = style->geometry;
    if (!geometry.is_given) TRY(parse_geometry(NULL, "120x120>+4+3", &geometry, error));
    TRY(prepare_list(session, script, error));
    int64_t count = current_list(session).count;
    if (count == 0) return FAIL(error, "there is no image for montage");
    TRY(make_tiles(session, output, &geometry, error));
    MontageParams params = plan_layout(style, &geometry, current_list(session));
    for (int64_t first = 0, most = params.columns * params.rows; first < count; first += most) {
        ImageList tiles = {current_list(session).at + first, min64(most, count - first)};
        TRY(add_sheet(session, tiles, params, style, error));
    }
    TRY(replace_images(session, 0, count, NULL, 0, error));
    return perform(session, output, error);
}
