#include "ops/geometry/resize.h"

#include <inttypes.h>

#include "ops/engine/planner.h"
#include "ops/geometry/resize/linear.h"
#include "ops/geometry/resize/nearest.h"
#include "ops/geometry/resize/resample.h"

/* The first two bound the time and memory that the weights take. Past the third, they keep under two bits. */
#define MAX_RESIZED_SIDE (INT64_C(1) << 24)
#define MAX_RESIZED_PIXELS (INT64_C(1) << 38)
#define MAX_SHRINK (INT64_C(1) << 20)

static const Option options[] = {
    {.value = "GEOMETRY",
     .parse = parse_fit,
     .offset = offsetof(ResizeParams, fit),
     .help = "WxH, 'WxH!', 'WxH>', 'WxH<', 'WxH^', W, xH, N%, N%xM% or N@"},
    RESAMPLING_OPTIONS,
    {0},
};

static Status check_limits(Size in, Size out, Error *error) {
    if (max64(max64(in.width, in.height), max64(out.width, out.height)) > MAX_RESIZED_SIDE ||
        out.width * out.height > MAX_RESIZED_PIXELS)
        return FAIL(error,
                    "the limits are %" PRId64 " pixels a side and %" PRId64
                    " in all, whatever --max-pixels says",
                    MAX_RESIZED_SIDE, MAX_RESIZED_PIXELS);
    if (in.width > out.width * MAX_SHRINK || in.height > out.height * MAX_SHRINK)
        return FAIL(error, "the limit is a factor of %" PRId64 "; shrink it in two steps", MAX_SHRINK);
    return STATUS_OK;
}

static Axis plan_axis(Filter filter, int64_t in, int64_t out, double extent) {
    if (extent == 0) extent = (double)in;
    /* An unchanged side stays as it is, which the box does with one tap. */
    return (Axis){in, out, extent, extent == (double)out ? FILTER_BOX : filter};
}

static Axis unchanged(int64_t side) {
    return plan_axis(FILTER_BOX, side, side, 0);
}

/* In a strong shrink one output row draws on thousands of input rows. A band would have to hold them all, so it
 * takes less to narrow the rows as they stream by, and to store those for the way down. */
static bool is_better_stored(const Shape *in, const ResampleParams *axes, int64_t stored_pixel_bytes) {
    enum { SMALL_BAND_BYTES = 4 << 20 };
    int64_t band_bytes = axis_max_taps(&axes->down) * row_bytes(in);
    return axes->down.out < axes->down.in && band_bytes > SMALL_BAND_BYTES &&
           axes->across.out * in->height * stored_pixel_bytes <= 2 * band_bytes;
}

static Status plan_filtered(Plan *plan, ResampleParams axes, bool linear, Error *error) {
    Shape in = plan->shape;
    bool stores = is_better_stored(&in, &axes, linear ? LINEAR_PIXEL_BYTES : pixel_bytes(&in));
    if (!stores && !linear) return plan_append(plan, (Step){&resample_op, &axes}, error);
    ResampleParams across = {axes.across, unchanged(in.height), .picture = in};
    ResampleParams down = {unchanged(axes.across.out), axes.down, .picture = in, .stores_input = stores};
    TRY(plan_append(plan, (Step){linear ? &linear_across_op : &resample_op, &across}, error));
    return plan_append(plan, (Step){linear ? &linear_down_op : &resample_op, &down}, error);
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    const ResizeParams *params = step->params;
    Filter filter = (Filter)params->filter;
    if (!filter_picks(filter)) TRY(check_samples(&resample_op, &plan->shape, error));
    Size in = size_of(&plan->shape), out = fitted_size(&params->fit, in);
    if (same_size(out, in)) return STATUS_OK;
    if (check_limits(in, out, error) != STATUS_OK)
        return FAIL(error, "cannot resize %" PRId64 "x%" PRId64 " to %" PRId64 "x%" PRId64 ": %s", in.width,
                    in.height, out.width, out.height, error->cause);
    Shape result = plan->shape;
    result.width = out.width;
    result.height = out.height;
    TRY(shape_check(&result, plan->max_pixels, error));
    ResampleParams axes = {plan_axis(filter, in.width, out.width, params->extent_across),
                           plan_axis(filter, in.height, out.height, params->extent_down)};
    if (filter_picks(filter)) return plan_append(plan, (Step){&nearest_op, &axes}, error);
    return plan_filtered(plan, axes, params->linear, error);
}

const Op resize_op = {
    .name = "resize",
    .summary = "Resample to another size, antialiased",
    .details = "WxH fits inside that size, 'WxH^' covers it, and 'WxH!' is exactly that size.\n"
               "W or Wx, and xH, set one side. N% scales both, and N@ gives about N pixels in all.\n"
               "With > after it a size never enlarges, and with < it never shrinks.\n"
               "Colours are weighted by alpha, so transparent pixels never tint their neighbours.",
    .examples = "gpuimg resize 50% in.ppm half.ppm\n"
                "gpuimg resize 640 --linear in.ppm out.png\n"
                "gpuimg resize '300x200!' --filter bicubic in.pgm out.pgm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE, /* with a filter that picks */
    .options = options,
    .params_size = sizeof(ResizeParams),
    .defaults = &(const ResizeParams){.filter = FILTER_LANCZOS},
    .expand = expand,
};
