#include "ops/filter/median/oblong.h"

#include <string.h>

#include "ops/core/samples.h"

/* The samples of a row that are worked on together. */
enum { RUN = 512 };

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, ((const Size *)stage->params)->height / 2);
}

/* Copies the window's rows for a run of outputs, with the edges repeated, so that counting needs no bounds. */
ALWAYS_INLINE void gather_rows(const Band *band, int64_t y, int64_t first, int64_t stride, uint16_t *rows) {
    const Shape *shape = &band->stage->in;
    Size window = *(const Size *)band->stage->params;
    int64_t channels = shape->channels, count = row_samples(shape), start = first - window.width / 2 * channels;
    for (int64_t down = 0; down < window.height; down++, rows += stride) {
        const uint8_t *row = band_in_row(band, clamp64(y + down - window.height / 2, 0, shape->height - 1));
        for (int64_t at = start; at < start + stride; at++) {
            int64_t inside = at < 0        ? (at % channels + channels) % channels
                             : at >= count ? count - channels + at % channels
                                           : at;
            rows[at - start] = (uint16_t)get_sample(row, inside, shape->type == SAMPLE_U16);
        }
    }
}

ALWAYS_INLINE void find_medians(const Stage *stage, const uint16_t *rows, int64_t stride,
                                uint16_t medians[RUN]) {
    Size window = *(const Size *)stage->params;
    uint16_t rank = (uint16_t)(window.width * window.height / 2), below[RUN];
    memset(medians, 0, RUN * sizeof *medians);
    for (uint16_t bit = (uint16_t)highest_sample_bit(&stage->in); bit > 0; bit /= 2) {
        memset(below, 0, sizeof below);
        for (int64_t down = 0; down < window.height; down++)
            for (int64_t across = 0; across < window.width; across++) {
                const uint16_t *samples = rows + down * stride + across * stage->in.channels;
                for (int i = 0; i < RUN; i++)
                    below[i] = (uint16_t)(below[i] + (samples[i] < (uint16_t)(medians[i] | bit)));
            }
        for (int i = 0; i < RUN; i++)
            medians[i] |= below[i] <= rank ? bit : 0;
    }
}

ALWAYS_INLINE Status filter_rows(const Band *band, Error *error) {
    const Shape *shape = &band->stage->in;
    Size window = *(const Size *)band->stage->params;
    int64_t stride = RUN + (window.width - 1) * shape->channels, count = row_samples(shape);
    TRY(buffer_reserve(band->scratch, window.height * stride * (int64_t)sizeof(uint16_t), error));
    uint16_t *rows = (uint16_t *)band->scratch->data, medians[RUN];
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++)
        for (int64_t first = 0; first < count; first += RUN) {
            gather_rows(band, y, first, stride, rows);
            find_medians(band->stage, rows, stride, medians);
            uint8_t *out = band_out_row(band, y);
            for (int64_t i = 0; i < min64(RUN, count - first); i++)
                put_sample(out, first + i, shape->type == SAMPLE_U16, medians[i]);
        }
    return STATUS_OK;
}
SIMD_CLONES(filter_rows)

static double cpu_cost(const Stage *stage) {
    const Size *window = stage->params;
    return (double)window->height * (1 + .3 * (double)window->width * sample_bytes(stage->in.type));
}

const Op oblong_median_op = {
    .name = "median",
    .kind = OP_ROWS,
    .params_size = sizeof(Size),
    .needs = needs,
    .cpu = SIMD_TABLE(filter_rows),
    .cpu_cost = cpu_cost,
};
