/* Blending whole lines fills the vectors at any ratio and channel count, so both passes do it: the horizontal
 * one transposes a tile, blends its columns, and transposes the result back. */
#include "ops/geometry/resize/resample_band.h"

#include "ops/geometry/resize/resample.h"

enum { TILE_ROW_BYTES = 640, CACHE_LINE = 64, MAX_PANEL_BYTES = 16 << 20 };

typedef struct {
    const Band *band;
    const LineTools *tools;
    int pixel, unit;
    int64_t tile_width, panel_width; /* in output pixels; a panel is the tiles that go down together */
    uint8_t *columns_in, *columns_out;
    uint8_t *resized; /* a panel of the band's input rows, at their new width */
    int64_t resized_stride;
} Tiling;

static void resize_tile(const Tiling *tiling, int64_t panel, int64_t x, int64_t y) {
    const Band *band = tiling->band;
    const Stage *stage = band->stage;
    const Taps *taps = column_taps(band->table) + x;
    int64_t width = min64(tiling->tile_width, stage->out.width - x), column = STRIP_ROWS * tiling->pixel;
    int64_t left = taps[0].first, right = taps[width - 1].first + taps[width - 1].count;
    int64_t unit_column = STRIP_ROWS * tiling->unit, pixel = tiling->pixel;

    Lines rows = {band_in_row(band, y) + left * pixel, row_bytes(&stage->in),
                  min64(STRIP_ROWS, band->in_rows.end - y), (right - left) * pixel};
    tiling->tools->transpose(&rows, tiling->unit, tiling->columns_in, unit_column);
    for (int64_t i = 0; i < width; i++) {
        Lines inputs = {tiling->columns_in + (taps[i].first - left) * column, column, taps[i].count, column};
        tiling->tools->blend(&stage->in, &inputs, taps[i], weights_of(band->table, taps[i]),
                             tiling->columns_out + i * column);
    }
    Lines columns = {tiling->columns_out, unit_column, width * pixel / tiling->unit, rows.count * tiling->unit};
    tiling->tools->transpose(&columns, tiling->unit,
                             tiling->resized + (y - band->in_rows.first) * tiling->resized_stride +
                                 (x - panel) * pixel,
                             tiling->resized_stride);
}

static Status lay_out_tiles(Tiling *tiling, Error *error) {
    const Band *band = tiling->band;
    const Shape *in = &band->stage->in, *out = &band->stage->out;
    tiling->pixel = pixel_bytes(in);
    /* A colour has to stay beside its alpha. */
    tiling->unit = has_alpha(in) ? tiling->pixel : sample_bytes(in->type);
    tiling->tile_width =
        round_up(TILE_ROW_BYTES / tiling->pixel * out->width / max64(in->width, out->width) + 1, LINE_STEP);
    int64_t rows = round_up(row_count(band->in_rows), STRIP_ROWS);
    tiling->panel_width =
        min64(round_up(MAX_PANEL_BYTES / rows / tiling->pixel + 1, tiling->tile_width), out->width);
    /* An odd number of cache lines spreads a column over all of the cache's sets. */
    tiling->resized_stride =
        (ceil_div(round_up(tiling->panel_width * tiling->pixel, LINE_STEP * tiling->unit), CACHE_LINE) | 1) *
        CACHE_LINE;

    int64_t taps = ((const ResampleParams *)band->stage->params)->max_taps_across;
    int64_t tile_inputs = min64(ceil_div(tiling->tile_width * in->width, out->width) + taps, in->width);
    int64_t in_size = round_up(tile_inputs * tiling->pixel, LINE_STEP) * STRIP_ROWS;
    int64_t out_size = tiling->tile_width * tiling->pixel * STRIP_ROWS;
    int64_t resized_size = rows * tiling->resized_stride;
    TRY(buffer_reserve(band->scratch, in_size + out_size + resized_size, error));
    tiling->columns_in = band->scratch->data;
    tiling->columns_out = tiling->columns_in + in_size;
    tiling->resized = tiling->columns_out + out_size;
    return STATUS_OK;
}

/* Makes `width` columns of the band's output from `left` on, out of `rows`, which start with that column. */
static void blend_down(const Band *band, const LineTools *tools, const uint8_t *rows, int64_t stride,
                       int64_t left, int64_t width) {
    const Stage *stage = band->stage;
    int pixel = pixel_bytes(&stage->in);
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        Taps taps = row_taps(stage, band->table)[y];
        Lines inputs = {rows + (taps.first - band->in_rows.first) * stride, stride, taps.count, width * pixel};
        tools->blend(&stage->in, &inputs, taps, weights_of(band->table, taps),
                     band_out_row(band, y) + left * pixel);
    }
}

Status resample_band(const Band *band, const LineTools *tools, Error *error) {
    const Stage *stage = band->stage;
    if (stage->in.width == stage->out.width) {
        blend_down(band, tools, band->in, row_bytes(&stage->in), 0, stage->out.width);
        return STATUS_OK;
    }
    Tiling tiling = {band, tools};
    TRY(lay_out_tiles(&tiling, error));
    for (int64_t panel = 0; panel < stage->out.width; panel += tiling.panel_width) {
        int64_t width = min64(tiling.panel_width, stage->out.width - panel);
        for (int64_t y = band->in_rows.first; y < band->in_rows.end; y += STRIP_ROWS)
            for (int64_t x = panel; x < panel + width; x += tiling.tile_width)
                resize_tile(&tiling, panel, x, y);
        blend_down(band, tools, tiling.resized, tiling.resized_stride, panel, width);
    }
    return STATUS_OK;
}
