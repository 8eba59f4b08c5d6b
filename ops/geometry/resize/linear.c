#include "ops/geometry/resize/linear.h"

#include <string.h>

#include "ops/color/transfer.h"
#include "ops/core/pixels.h"

typedef float Light __attribute__((vector_size(LINEAR_PIXEL_BYTES)));

static Status plan_across(Stage *stage, Error *error) {
    uint32_t maxval = stage->in.maxval;
    TRY(plan_resampling(stage, (maxval + 1) * (int64_t)sizeof(float), error));
    stage->out.type = SAMPLE_F32;
    stage->out.channels = MAX_CHANNELS;
    float *light = (float *)light_table(stage, stage->table);
    for (uint32_t sample = 0; sample <= maxval; sample++) {
        double value = (double)sample / maxval;
        light[sample] = (float)srgb_to_linear(value);
    }
    return STATUS_OK;
}

static Status plan_down(Stage *stage, Error *error) {
    stage->out = ((const ResampleParams *)stage->params)->picture;
    TRY(plan_resampling(stage, (ENCODING_STEPS + 2) * (int64_t)sizeof(float), error));
    float *encoding = (float *)encoding_table(stage, stage->table);
    for (int step = 0; step < ENCODING_STEPS + 2; step++) {
        double root = (double)step / ENCODING_STEPS, light = root * root;
        double value = linear_to_srgb(light);
        encoding[step] = (float)(value * stage->out.maxval);
    }
    return STATUS_OK;
}

/* Filters RUN pixels side by side, so that their sums do not wait for each other. Tap t of pixel i is
 * in[t * tap_step + i]. */
enum { RUN = 8 };

ALWAYS_INLINE void filter_run(const Light *in, int64_t tap_step, Taps taps, const int32_t *weights,
                              Light *totals) {
    enum { FLOATS = RUN * MAX_CHANNELS };
    float total[FLOATS] = {0};
    for (int first = 0; first < taps.count; first += LINEAR_CHUNK_TAPS) {
        float sums[FLOATS] = {0};
        for (int64_t tap = first; tap < min64(first + LINEAR_CHUNK_TAPS, taps.count); tap++) {
            const float *values = (const float *)(in + tap * tap_step);
#pragma GCC unroll 32
            for (int i = 0; i < FLOATS; i++)
                sums[i] += (float)weights[tap] * values[i];
        }
        for (int i = 0; i < FLOATS; i++)
            total[i] += sums[i];
    }
    for (int i = 0; i < FLOATS; i++)
        total[i] *= linear_scale(taps);
    memcpy(totals, total, sizeof total);
}

/* Leaves the pixels of RUN rows, from `y` on, interleaved in `columns`. */
ALWAYS_INLINE void load_light(const Band *band, int64_t y, Light *columns, Layout layout) {
    const Stage *stage = band->stage;
    int channels = layout.channels;
    bool wide = layout.wide;
    const float *light = light_table(stage, band->table);
    bool alpha = channels % 2 == 0 && has_alpha(&stage->in);
    const uint8_t *rows[RUN];
    for (int i = 0; i < RUN; i++)
        rows[i] = band_in_row(band, min64(y + i, band->in_rows.end - 1));
    for (int64_t x = 0, width = stage->in.width; x < width; x++)
        for (int i = 0; i < RUN; i++)
            for (int c = 0; c < MAX_CHANNELS; c++)
                columns[x * RUN + i][c] =
                    linear_value(rows[i] + (x * channels << wide), c, channels, alpha, wide, light);
}

ALWAYS_INLINE Status across(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    TRY(buffer_reserve(band->scratch, stage->in.width * RUN * LINEAR_PIXEL_BYTES, error));
    Light *columns = (Light *)band->scratch->data, totals[RUN];
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y += RUN) {
        WITH_ANY_LAYOUT(&stage->in, load_light, band, y, columns);
        Light *out = (Light *)band_out_row(band, y);
        int64_t rows = min64(RUN, band->out_rows.end - y), width = stage->out.width;
        for (int64_t x = 0; x < width; x++) {
            Taps taps = column_taps(band->table)[x];
            filter_run(columns + (int64_t)taps.first * RUN, RUN, taps, weights_of(band->table, taps), totals);
            for (int64_t i = 0; i < rows; i++)
                out[i * width + x] = totals[i];
        }
    }
    return STATUS_OK;
}
SIMD_CLONES(across)

ALWAYS_INLINE void filter_down(const Band *band, int64_t y, Layout layout) {
    const Stage *stage = band->stage;
    int channels = layout.channels;
    bool wide = layout.wide;
    const float *encoding = encoding_table(stage, band->table);
    Taps taps = row_taps(stage, band->table)[y];
    const Light *in = (const Light *)band_in_row(band, taps.first);
    uint8_t *restrict out = band_out_row(band, y);
    bool alpha = channels % 2 == 0 && has_alpha(&stage->out);
    for (int64_t x = 0, width = stage->out.width; x < width; x += RUN) {
        Light totals[RUN];
        filter_run(in + x, width, taps, weights_of(band->table, taps), totals);
        for (int64_t i = 0; i < min64(RUN, width - x); i++)
            for (int c = 0; c < channels; c++)
                put_sample(
                    out, (x + i) * channels + c, wide,
                    encoded_sample((const float *)&totals[i], c, channels, alpha, layout.maxval, encoding));
    }
}

ALWAYS_INLINE Status down(const Band *band, Error *error) {
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++)
        WITH_ANY_LAYOUT(&band->stage->out, filter_down, band, y);
    return STATUS_OK;
}
SIMD_CLONES(down)

static double cpu_cost(const Stage *stage) {
    return 1.5;
}

const Op linear_across_op = {
    .name = "resize",
    .kind = OP_ROWS,
    .params_size = sizeof(ResampleParams),
    .plan = plan_across,
    .cpu = SIMD_TABLE(across),
    .cpu_cost = cpu_cost,
};

const Op linear_down_op = {
    .name = "resize",
    .kind = OP_ROWS,
    .params_size = sizeof(ResampleParams),
    .plan = plan_down,
    .needs = resampled_rows,
    .cpu = SIMD_TABLE(down),
    .cpu_cost = cpu_cost,
};
