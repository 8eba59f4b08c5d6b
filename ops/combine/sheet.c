#include "ops/combine/sheet.h"

#include <string.h>

#include "ops/combine/convert_operand.h"

Size largest_size(const Operand *operand) {
    Size largest = {0, 0};
    for (int64_t i = 0; i < operand->count; i++) {
        const Shape *shape = &operand_image(operand, i)->shape;
        largest = (Size){max64(largest.width, shape->width), max64(largest.height, shape->height)};
    }
    return largest;
}

static Status choose_layout(Stage *stage, Size size, Error *error) {
    const OperandImage *with_alpha = NULL, *with_data = NULL;
    int64_t colors = 1, maxval = 1;
    for (int64_t i = 0; i < stage->operand->count; i++) {
        const OperandImage *image = operand_image(stage->operand, i);
        colors = max64(colors, color_channels(&image->shape));
        maxval = max64(maxval, image->shape.maxval);
        if (has_alpha(&image->shape)) with_alpha = image;
        if (has_data_channel(&image->shape)) with_data = image;
    }
    if (with_alpha && with_data)
        return FAIL(error, "the last channel is alpha in %s but data in %s; 'extract color' drops both",
                    with_alpha->name, with_data->name);
    Shape shape =
        picture_shape(size.width, size.height, (int)colors + (with_alpha || with_data), (uint32_t)maxval);
    shape.last_is_data = with_data != NULL;
    stage->out = shape_for_color(shape, stage->background);
    return STATUS_OK;
}

/* int32 and float32 have no white to convert by, so such images join only their like. */
static Status keep_wide_layout(Stage *stage, Size size, Error *error) {
    const OperandImage *first = operand_image(stage->operand, 0);
    for (int64_t i = 0; i < stage->operand->count; i++) {
        const OperandImage *image = operand_image(stage->operand, i);
        stage->out = image->shape;
        stage->out.width = first->shape.width, stage->out.height = first->shape.height;
        if (!same_shape(&stage->out, &first->shape))
            return FAIL(error, "%s and %s differ in type or in channels; cast them first", first->name,
                        image->name);
    }
    stage->out.width = size.width, stage->out.height = size.height;
    return STATUS_OK;
}

Status stage_size_sheet(Stage *stage, Size size, Error *error) {
    bool are_pictures = true;
    for (int64_t i = 0; i < stage->operand->count; i++)
        are_pictures &= is_picture(&operand_image(stage->operand, i)->shape);
    TRY((are_pictures ? choose_layout : keep_wide_layout)(stage, size, error));
    TRY(shape_check(&stage->out, INT64_MAX, error));
    TRY(metadata_copy(stage->metadata, &operand_image(stage->operand, 0)->metadata, error));
    stage->metadata->timing = (FrameTiming){0};
    return STATUS_OK;
}

static Status add_piece(const Stage *stage, const Placement *placement, int64_t index, Bytes *table,
                        Error *error) {
    Rectangle place = placement->place;
    int64_t pixel = pixel_bytes(&stage->out), start = (int64_t)table->size;
    Conversion conversion = {stage->out, &stage->metadata->icc};
    if (placement->pixels) {
        size_t size = (size_t)(place.size.width * place.size.height * pixel);
        bytes_append(table, placement->pixels, size);
        bytes_extend(table, -size % 16);
    } else if (is_picture(&stage->out)) {
        TRY(append_converted(stage->operand, placement->image, &conversion, table, error));
    }
    TRY(bytes_status(table, error));
    bool in_table = (int64_t)table->size > start;
    ((Piece *)table->data)[index] = (Piece){
        .shelf_top = (int32_t)placement->shelf.first,
        .shelf_end = (int32_t)placement->shelf.end,
        .left = (int32_t)(place.at.x * pixel),
        .right = (int32_t)((place.at.x + place.size.width) * pixel),
        .top = (int32_t)place.at.y,
        .end = (int32_t)(place.at.y + place.size.height),
        .offset = in_table ? -start : operand_image(stage->operand, placement->image)->offset,
    };
    return STATUS_OK;
}

Status stage_become_sheet(Stage *stage, const Placement *placements, int64_t count, Error *error) {
    Bytes table = {0};
    Status status = bytes_extend(&table, (size_t)count * sizeof(Piece)) ? STATUS_OK : FAIL_MEMORY(error);
    for (int64_t i = 0; status == STATUS_OK && i < count; i++)
        status = add_piece(stage, &placements[i], i, &table, error);
    stage->table_bytes = (int64_t)table.size;
    bytes_extend(&table, BUFFER_MARGIN);
    stage->table = table.data;
    TRY(status);
    TRY(bytes_status(&table, error));
    SheetParams sheet = {(int32_t)count, (int32_t)row_bytes(&stage->out),
                         color_pixel(stage->background, &stage->out)};
    return stage_become(stage, &sheet_op, &sheet, error);
}

static Status sheet_plain(const Band *band, Error *error) {
    const SheetParams *sheet = band->stage->params;
    int pixel = pixel_bytes(&band->stage->out);
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        uint8_t *out = band_out_row(band, y);
        for (int32_t x = 0; x < sheet->row_bytes;) {
            Stretch stretch = stretch_at(sheet, band->table, band->operand, (int32_t)y, x);
            if (stretch.pixels)
                memcpy(out + x, stretch.pixels, (size_t)stretch.size);
            else
                fill_pixels(out + x, stretch.size / pixel, &sheet->background, pixel);
            x += stretch.size;
        }
    }
    return STATUS_OK;
}

const Op sheet_op = {
    .name = "sheet",
    .kind = OP_COLLECTOR,
    .params_size = sizeof(SheetParams),
    .cpu = {sheet_plain},
};
