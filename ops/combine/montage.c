#include "ops/combine/montage.h"

#include <stdlib.h>
#include <string.h>

#include "ops/combine/composite.h"
#include "ops/combine/sheet.h"

enum { LABEL_MARGIN = 2, MAX_COLUMNS = 1 << 24, MAX_GAP = 1 << 24 };

static const Option options[] = {
    {"columns", 0, "N", parse_integer, offsetof(MontageParams, columns), 1, MAX_COLUMNS,
     .help = "cells in a row (default: the square root of their number, rounded up)"},
    {"gap", 0, "N", parse_integer, offsetof(MontageParams, gap), 0, MAX_GAP,
     .help = "pixels between the cells (default 0)"},
    GRAVITY_OPTION(MontageParams, gravity, "where a smaller image goes in its cell (default center)"),
    {"label", .offset = offsetof(MontageParams, has_labels), .help = "write each file's name below its image"},
    TEXT_STYLE_OPTIONS(MontageParams, style, "12", "black, or white on a dark background"),
    {0},
};

typedef struct {
    int64_t columns, label_height;
    Size whole;
    Placement *cells; /* the room for each image, on the shelf of its row */
} Grid;

static Status check(const void *values, Error *error) {
    const MontageParams *params = values;
    if (params->has_labels || (!params->style.font && !params->style.color.given)) return STATUS_OK;
    return FAIL_USAGE(error, "montage's --font and --color need --label; --background colours the sheet");
}

/* A missing font is found before any image is read. */
static Status prepare(void *values, TellProgress tell, Error *error) {
    MontageParams *params = values;
    return params->has_labels ? typesetter_open(&params->style, &params->typesetter, error) : STATUS_OK;
}

static void release(void *params) {
    typesetter_close(((MontageParams *)params)->typesetter);
}

static int64_t label_height(const MontageParams *params, int64_t count) {
    if (!params->has_labels) return 0;
    int64_t most_lines = 1;
    for (int64_t i = 0; params->labels && i < count; i++) {
        int64_t lines = 1;
        for (const char *end = params->labels[i]; (end = strchr(end, '\n')); end++)
            lines++;
        most_lines = max64(most_lines, lines);
    }
    int64_t line = params->labels ? typesetter_line_room(params->typesetter)
                                  : typeset_label(params->typesetter, "", 1, false).size.height;
    return most_lines * (line + LABEL_MARGIN + LABEL_MARGIN);
}

/* Fills in the grid's cells and its size. */
static void plan_grid(const MontageParams *params, const Operand *operand, Grid *grid) {
    int64_t count = operand->count, columns = params->columns;
    if (columns == 0)
        columns = params->rows ? ceil_div(count, params->rows) : (int64_t)ceil(sqrt((double)count));
    grid->columns = columns;
    grid->label_height = label_height(params, count);
    Size largest = largest_size(operand), whole = {0};
    Size least = {max64(largest.width, params->cell.width), max64(largest.height, params->cell.height)};
    Size spacing = {2 * params->border.width + params->gap,
                    2 * params->border.height + params->gap + grid->label_height};
    if (params->is_ragged) least = (Size){0};
    for (int64_t first = 0; first < count; first += columns) {
        int64_t end = min64(first + columns, count), left = 0, top = whole.height + params->border.height;
        Size cell = least;
        for (int64_t i = first; i < end; i++, left += cell.width + spacing.width) {
            const Shape *shape = &operand_image(operand, i)->shape;
            cell = (Size){max64(least.width, shape->width), max64(cell.height, shape->height)};
            grid->cells[i].place = (Rectangle){cell, {left + params->border.width, top}};
        }
        for (int64_t i = first; i < end; i++)
            grid->cells[i].shelf = (RowRange){top, top + cell.height};
        whole.width = max64(whole.width, left + (first + columns - end) * (cell.width + spacing.width));
        whole.height += cell.height + spacing.height;
        /* An empty cell is as wide as the last image's. */
        if (end == count && params->rows * columns >= count + columns)
            whole.width = max64(whole.width, columns * (cell.width + spacing.width));
    }
    whole.height += max64(params->rows - ceil_div(count, columns), 0) * (least.height + spacing.height);
    grid->whole = (Size){whole.width - params->gap, whole.height - params->gap};
}

static Color label_color(const Stage *stage) {
    Color given = ((const MontageParams *)stage->params)->style.color, back = stage->background;
    if (given.given) return given;
    bool is_dark = back.transparency < 128 && gray_value(back.red, back.green, back.blue, false) < 128;
    return is_dark ? (Color){255, 255, 255} : (Color){0};
}

/* Turns opacities, which lie at the start of `pixels`, into letters on the sheet's background. */
static void paint_letters(const Stage *stage, uint8_t *pixels, int64_t count) {
    const Shape *sheet = &stage->out;
    Layout layout = layout_of(sheet);
    Color color = label_color(stage);
    Pixel ink = color_pixel(color, sheet), paper = color_pixel(stage->background, sheet);
    Samples front = load_pixel(&ink, 0, sheet->channels, layout.wide);
    Samples back = load_pixel(&paper, 0, sheet->channels, layout.wide);
    CompositeParams overlay = {.last_is_data = has_data_channel(sheet)};
    uint32_t alpha = rescale_sample(255U - color.transparency, 255, sheet->maxval);
    for (int64_t i = count - 1; i >= 0; i--) {
        front.at[color_channels(sheet)] = rescale_sample(pixels[i], 255, alpha);
        store_pixel(pixels, i, sheet->channels, layout.wide, lay_over(front, back, &overlay, layout));
    }
}

/* `strip` is the room below the image's cell. The placement's pixels are the caller's to free. */
static Status place_label(const Stage *stage, int64_t index, Rectangle strip, Placement *placement,
                          Error *error) {
    const MontageParams *params = stage->params;
    const OperandImage *image = operand_image(stage->operand, index);
    const char *name = image->name ? image->name : "", *slash = strrchr(name, '/');
    const char *label = params->labels ? params->labels[index] : slash ? slash + 1 : name;
    TextBox box = typeset_label(params->typesetter, label, strip.size.width, params->labels != NULL);

    Offset corner = place_by_gravity(strip.size, box.size, GRAVITY_CENTER, (Offset){0, 0});
    int64_t left = clamp64(corner.x + box.ink.at.x, 0, strip.size.width - 1);
    Size size = {max64(min64(box.ink.size.width, strip.size.width - left), 1), strip.size.height};
    uint8_t *pixels = calloc((size_t)max64(size.width * size.height, 1), (size_t)pixel_bytes(&stage->out));
    if (!pixels) return FAIL_MEMORY(error);
    typesetter_draw(params->typesetter, (Rectangle){size, {left - corner.x, -corner.y}}, pixels);
    paint_letters(stage, pixels, size.width * size.height);
    *placement = (Placement){
        {size, {strip.at.x + left, strip.at.y}}, {strip.at.y, strip.at.y + size.height}, .pixels = pixels};
    return STATUS_OK;
}

/* The labels of a row follow all of its images, on a shelf of their own. */
static Status place_all(const Stage *stage, const Grid *grid, Placement *placements, Error *error) {
    const MontageParams *params = stage->params;
    int64_t count = stage->operand->count;
    for (int64_t i = 0; i < count; i++) {
        int64_t column = i % grid->columns, row_start = i - column;
        Rectangle cell = grid->cells[i].place;
        Size size = size_of(&operand_image(stage->operand, i)->shape);
        Offset at = place_by_gravity(cell.size, size, params->gravity, (Offset){0, 0});
        Placement *placement = &placements[params->has_labels ? row_start + i : i];
        *placement = (Placement){{size, {cell.at.x + at.x, cell.at.y + at.y}}, grid->cells[i].shelf, i};
        if (!params->has_labels) continue;
        Rectangle strip = {{cell.size.width, grid->label_height}, {cell.at.x, placement->shelf.end}};
        TRY(place_label(stage, i, strip, placement + min64(grid->columns, count - row_start), error));
    }
    return STATUS_OK;
}

static Status plan_sheet(Stage *stage, const Grid *grid, Error *error) {
    const MontageParams *params = stage->params;
    TRY(stage_size_sheet(stage, grid->whole, error));
    if (params->has_labels) {
        Color opaque = label_color(stage);
        opaque.transparency = 0;
        stage->out = shape_for_color(stage->out, opaque);
        TRY(shape_check(&stage->out, INT64_MAX, error));
    }
    int64_t count = stage->operand->count * (params->has_labels ? 2 : 1);
    Placement *placements = calloc((size_t)count, sizeof *placements);
    if (!placements) return FAIL_MEMORY(error);
    Status status = place_all(stage, grid, placements, error);
    if (status == STATUS_OK) status = stage_become_sheet(stage, placements, count, error);
    for (int64_t i = 0; i < count; i++)
        free((void *)placements[i].pixels);
    free(placements);
    return status;
}

static Status plan(Stage *stage, Error *error) {
    Grid grid = {.cells = calloc((size_t)stage->operand->count, sizeof(Placement))};
    if (!grid.cells) return FAIL_MEMORY(error);
    plan_grid(stage->params, stage->operand, &grid);
    Status status = plan_sheet(stage, &grid, error);
    free(grid.cells);
    return status;
}

const Op montage_op = {
    .name = "montage",
    .summary = "Arrange all images in a grid",
    .details = "Each cell is as large as the largest image, and what no image covers gets --background.\n"
               "Put thumbnail before it, and only the thumbnails are held.",
    .examples = "gpuimg thumbnail 100x100 then montage --columns 2 --gap 4 --label in.ppm in.pgm > out.ppm",
    .kind = OP_COLLECTOR,
    .options = options,
    .params_size = sizeof(MontageParams),
    .defaults = &(const MontageParams){.gravity = GRAVITY_CENTER, .style.size = 12},
    .check = check,
    .prepare = prepare,
    .release = release,
    .plan = plan,
};
