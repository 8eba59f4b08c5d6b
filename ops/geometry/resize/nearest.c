#include "ops/geometry/resize/nearest.h"

#include <string.h>

/* Where an output's centre falls between two inputs, the rounding of Pillow's running sum decides for nearest,
 * and sample takes the first, as ImageMagick does. */
static void pick_along(const Axis *axis, int unit, int32_t *picks) {
    double step = (double)axis->in / (double)axis->out, centre = step / 2;
    for (int64_t i = 0; i < axis->out; i++) {
        int64_t input =
            axis->filter == FILTER_SAMPLE ? ((2 * i + 1) * axis->in - 1) / (2 * axis->out) : (int64_t)centre;
        picks[i] = (int32_t)(min64(input, axis->in - 1) * unit);
        centre += step;
    }
}

static Status plan(Stage *stage, Error *error) {
    const ResampleParams *params = stage->params;
    stage->out.width = params->across.out;
    stage->out.height = params->down.out;
    stage->rescales = true;
    int64_t picks = stage->out.width + PICK_MARGIN + stage->out.height;
    TRY(stage_allocate_table(stage, picks * (int64_t)sizeof(int32_t), error));
    pick_along(&params->across, pixel_bytes(&stage->in), stage->table);
    pick_along(&params->down, 1, (int32_t *)picked_rows(stage, stage->table));
    return STATUS_OK;
}

static RowRange needs(const Stage *stage, RowRange out) {
    const int32_t *rows = picked_rows(stage, stage->table);
    return (RowRange){rows[out.first], rows[out.end - 1] + 1};
}

ALWAYS_INLINE void pick_rows(const Band *band, size_t pixel) {
    const int32_t *columns = band->table, *rows = picked_rows(band->stage, band->table);
    size_t last = (size_t)band->stage->out.width - 1;
    size_t move = pixel == 3 ? 4 : pixel == 6 ? 8 : pixel; /* one instruction; the excess is overwritten */
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        const uint8_t *restrict in = band_in_row(band, rows[y]);
        uint8_t *restrict out = band_out_row(band, y);
        if (y > band->out_rows.first && rows[y] == rows[y - 1]) {
            memcpy(out, band_out_row(band, y - 1), (last + 1) * pixel);
            continue;
        }
#pragma GCC unroll 8
        for (size_t x = 0; x < last; x++)
            memcpy(out + x * pixel, in + columns[x], move);
        memcpy(out + last * pixel, in + columns[last], pixel);
    }
}

static Status nearest_plain(const Band *band, Error *error) {
    int pixel = pixel_bytes(&band->stage->in);
    if (pixel == 1) pick_rows(band, 1);
    if (pixel == 2) pick_rows(band, 2);
    if (pixel == 3) pick_rows(band, 3);
    if (pixel == 4) pick_rows(band, 4);
    if (pixel == 6) pick_rows(band, 6);
    if (pixel == 8) pick_rows(band, 8);
    if (pixel > 8) pick_rows(band, (size_t)pixel);
    return STATUS_OK;
}

const Op nearest_op = {
    .name = "resize",
    .kind = OP_ROWS,
    .params_size = sizeof(ResampleParams),
    .plan = plan,
    .needs = needs,
    .cpu = {nearest_plain},
};
