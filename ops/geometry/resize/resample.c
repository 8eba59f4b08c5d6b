#include "ops/geometry/resize/resample.h"

#include "ops/geometry/resize/resample_band.h"

Status plan_resampling(Stage *stage, int64_t spare_bytes, Error *error) {
    ResampleParams *params = stage->params;
    const Axis *across = &params->across, *down = &params->down;
    stage->out.width = across->out;
    stage->out.height = down->out;
    stage->rescales = true;
    stage->needs_whole_input = params->stores_input;
    params->max_taps_across = axis_max_taps(across);
    params->max_taps_down = axis_max_taps(down);

    const int64_t weight_bytes = sizeof(int32_t);
    int64_t used = (across->out + down->out) * (int64_t)sizeof(Taps) / weight_bytes;
    int64_t most = used + axis_max_weights(across) + axis_max_weights(down);
    TRY(stage_allocate_table(stage, most * weight_bytes + spare_bytes, error));
    Taps *taps = stage->table;
    if (!axis_weigh(across, taps, stage->table, &used) ||
        !axis_weigh(down, taps + across->out, stage->table, &used))
        return FAIL_MEMORY(error);
    stage->table_bytes = used * weight_bytes + spare_bytes;
    return STATUS_OK;
}

RowRange resampled_rows(const Stage *stage, RowRange out) {
    const Taps *taps = row_taps(stage, stage->table);
    return (RowRange){taps[out.first].first, taps[out.end - 1].first + taps[out.end - 1].count};
}

/* The height of a band whose input fills whole strips, and is several times what it shares with the next. */
static int64_t rows_that_fill_strips(const Stage *stage, const Axis *down) {
    enum { OVERLAPS_A_BAND = 10, MAX_BAND_BYTES = 6 << 20, MAX_STRIP_BYTES = 32 << 20 };
    if (down->in == down->out)
        return min64(STRIP_ROWS, MAX_STRIP_BYTES / max64(row_bytes(&stage->in), row_bytes(&stage->out)));
    int64_t taps = axis_max_taps(down), most_strips = MAX_BAND_BYTES / row_bytes(&stage->in) / STRIP_ROWS;
    int64_t inputs = min64(ceil_div(OVERLAPS_A_BAND * taps, STRIP_ROWS), most_strips) * STRIP_ROWS;
    /* Long filters fill many strips anyway, and their few output rows are needed to keep threads busy. */
    if (taps > 2 * STRIP_ROWS || inputs <= taps) return 0;
    return min64((inputs - taps) * down->out / down->in + 1, MAX_BAND_BYTES / row_bytes(&stage->out));
}

static Status plan(Stage *stage, Error *error) {
    const ResampleParams *params = stage->params;
    stage->is_identity = params->across.in == params->across.out && params->down.in == params->down.out;
    if (stage->is_identity) return STATUS_OK;
    TRY(plan_resampling(stage, 0, error));
    stage->row_multiple = rows_that_fill_strips(stage, &params->down);
    return STATUS_OK;
}

static Status resample_plain(const Band *band, Error *error) {
    return resample_band(band, &line_tools_plain, error);
}

#if HAVE_X86_SIMD
static Status resample_avx2(const Band *band, Error *error) {
    return resample_band(band, &line_tools_avx2, error);
}
#endif

static double cpu_cost(const Stage *stage) {
    return .7;
}

const Op resample_op = {
    .name = "resize",
    .kind = OP_ROWS,
    .params_size = sizeof(ResampleParams),
    .plan = plan,
    .needs = resampled_rows,
    .cpu = {resample_plain, IF_X86(resample_avx2)},
    .cpu_cost = cpu_cost,
};
