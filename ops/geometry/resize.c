#include "ops/geometry/resize.h"

#include <inttypes.h>

#include "ops/geometry/resize/passes.h"

/* The first two bound the time and memory that the weights take. Past the third, they keep under two bits. */
#define MAX_RESIZED_SIDE (INT64_C(1) << 24)
#define MAX_RESIZED_PIXELS (INT64_C(1) << 38)
#define MAX_SHRINK (INT64_C(1) << 20)

static const char *const filters[] = {[FILTER_BOX] = "box",
                                      [FILTER_BILINEAR] = "bilinear",
                                      [FILTER_BICUBIC] = "bicubic",
                                      [FILTER_LANCZOS] = "lanczos",
                                      NULL};

static const Option options[] = {
    {.value = "GEOMETRY",
     .parse = parse_fit,
     .offset = offsetof(ResizeParams, fit),
     .help = "WxH, 'WxH!', 'WxH>', 'WxH^', Wx, xH or N%"},
    {.name = "filter",
     .value = "F",
     .parse = parse_choice,
     .offset = offsetof(ResizeParams, filter),
     .choices = filters,
     .help = "box, bilinear, bicubic or lanczos (the default)"},
    {0},
};

static Status check_limits(const Shape *in, const Shape *out, Error *error) {
    if (max64(max64(in->width, in->height), max64(out->width, out->height)) > MAX_RESIZED_SIDE ||
        out->width * out->height > MAX_RESIZED_PIXELS)
        return FAIL(error,
                    "the limits are %" PRId64 " pixels a side and %" PRId64
                    " in all, whatever --max-pixels says",
                    MAX_RESIZED_SIDE, MAX_RESIZED_PIXELS);
    if (in->width > out->width * MAX_SHRINK || in->height > out->height * MAX_SHRINK)
        return FAIL(error, "the limit is a factor of %" PRId64 "; shrink it in two steps", MAX_SHRINK);
    return STATUS_OK;
}

static Axis plan_axis(const ResizeParams *params, int64_t in, int64_t out, double extent) {
    if (extent == 0) extent = (double)in;
    /* Every filter leaves an unchanged side as it is, and the box does so with one tap. */
    return (Axis){in, out, extent, extent == (double)out ? FILTER_BOX : (Filter)params->filter};
}

static Status plan_weights(Stage *stage, const Axis *across, const Axis *down, Error *error) {
    const int64_t weight_bytes = sizeof(int32_t);
    int64_t used = (across->out + down->out) * (int64_t)sizeof(Taps) / weight_bytes;
    TRY(stage_allocate_table(stage, (used + axis_max_weights(across) + axis_max_weights(down)) * weight_bytes,
                             error));
    Taps *taps = stage->table;
    if (!axis_weigh(across, taps, stage->table, &used) ||
        !axis_weigh(down, taps + across->out, stage->table, &used))
        return FAIL_MEMORY(error);
    stage->table_bytes = used * weight_bytes;
    return STATUS_OK;
}

/* The height of a band whose input fills whole strips, and is several times what it shares with the next. */
static int64_t rows_that_fill_strips(const Stage *stage, const Axis *down) {
    enum { OVERLAPS_A_BAND = 10, MAX_BAND_BYTES = 6 << 20 };
    int64_t taps = axis_max_taps(down), most_strips = MAX_BAND_BYTES / row_bytes(&stage->in) / STRIP_ROWS;
    int64_t inputs = min64(ceil_div(OVERLAPS_A_BAND * taps, STRIP_ROWS), most_strips) * STRIP_ROWS;
    /* Long filters fill many strips anyway, and their few output rows are needed to keep threads busy. */
    if (taps > 2 * STRIP_ROWS || inputs <= taps) return 0;
    return min64((inputs - taps) * down->out / down->in + 1, MAX_BAND_BYTES / row_bytes(&stage->out));
}

static Status plan(Stage *stage, Error *error) {
    ResizeParams *params = stage->params;
    const Shape *in = &stage->in;
    Size size = fitted_size(&params->fit, (Size){in->width, in->height});
    stage->is_identity = size.width == in->width && size.height == in->height;
    if (stage->is_identity) return STATUS_OK;
    stage->out.width = size.width;
    stage->out.height = size.height;
    stage->rescales = true;
    if (check_limits(in, &stage->out, error) != STATUS_OK)
        return FAIL(error, "cannot resize %" PRId64 "x%" PRId64 " to %" PRId64 "x%" PRId64 ": %s", in->width,
                    in->height, size.width, size.height, error->cause);

    Axis across = plan_axis(params, in->width, size.width, params->extent_across);
    Axis down = plan_axis(params, in->height, size.height, params->extent_down);
    params->max_taps_across = axis_max_taps(&across);
    stage->row_multiple = rows_that_fill_strips(stage, &down);
    return plan_weights(stage, &across, &down, error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    const Taps *taps = row_taps(stage, stage->table);
    return (RowRange){taps[out.first].first, taps[out.end - 1].first + taps[out.end - 1].count};
}

static Status resize_plain(const Band *band, Error *error) {
    return resize_band(band, &line_tools_plain, error);
}

#if HAVE_X86_SIMD
static Status resize_avx2(const Band *band, Error *error) {
    return resize_band(band, &line_tools_avx2, error);
}
#endif

static double cpu_cost(const Stage *stage) {
    return .7;
}

const Op resize_op = {
    .name = "resize",
    .summary = "Resample to another size, antialiased",
    .details =
        "WxH fits inside that size, 'WxH>' does so but never enlarges, and 'WxH^' covers it.\n"
        "Wx and xH set one side, and N% scales both. Only 'WxH!', the exact size, changes the aspect ratio.\n"
        "Colours are weighted by alpha, so transparent pixels never tint their neighbours.",
    .examples = "gpuimg resize 50% in.ppm half.ppm\n"
                "gpuimg resize 640x in.ppm out.png\n"
                "gpuimg resize '300x200!' --filter bicubic in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ResizeParams),
    .defaults = &(const ResizeParams){.filter = FILTER_LANCZOS},
    .plan = plan,
    .needs = needs,
    .cpu = {resize_plain, IF_X86(resize_avx2)},
    .cpu_cost = cpu_cost,
};
