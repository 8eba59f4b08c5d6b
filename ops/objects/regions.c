#include "ops/objects/regions.h"

#include <inttypes.h>

#include "ops/engine/planner.h"
#include "ops/measure/moments.h"
#include "ops/objects/label.h"

/* A crop may keep the labels of a larger image, so a small one gets room for this many too. */
enum { LABELS_ALWAYS_TAKEN = 1 << 20 };

static Status expand(Plan *plan, const Step *step, Error *error) {
    const Shape *in = &plan->shape;
    bool holds_labels = in->type == SAMPLE_I32 && in->channels == 1 && !holds_int16(in);
    if (!holds_labels) TRY(plan_add(plan, (Step){&label_op, step->params}, error));
    return plan_append(plan, *step, error);
}

static Status learn(Stage *stage, Stage *survey, Error *error) {
    const Moments *labels = survey->totals;
    if (labels->min < 0 || labels->max > (double)max64(stage->in.width * stage->in.height, LABELS_ALWAYS_TAKEN))
        return FAIL(error,
                    "regions takes int32 samples as labels, and %.0f cannot be one; 'label then regions' "
                    "numbers the non-zero areas",
                    labels->min < 0 ? labels->min : labels->max);
    stage->partial_bytes = ((int64_t)labels->max + 1) * (int64_t)sizeof(Region);
    return stage_allocate_totals(stage, stage->partial_bytes, error);
}

static int64_t label_count(const Stage *stage) {
    return stage->partial_bytes / (int64_t)sizeof(Region);
}

static void join(Region *to, Region more) {
    to->area += more.area;
    to->x_sum += more.x_sum;
    to->y_sum += more.y_sum;
    to->not_left = (uint32_t)max64(to->not_left, more.not_left);
    to->not_top = (uint32_t)max64(to->not_top, more.not_top);
    to->right = (uint32_t)max64(to->right, more.right);
    to->bottom = (uint32_t)max64(to->bottom, more.bottom);
}

static Status measure_plain(const Band *band, Error *error) {
    Region *regions = (Region *)band->out;
    memset(regions, 0, (size_t)band->stage->partial_bytes);
    uint32_t width = (uint32_t)band->stage->in.width;
    for (int64_t y = band->in_rows.first; y < band->in_rows.end; y++) {
        const int32_t *row = (const int32_t *)band_in_row(band, y);
        for (uint32_t x = 0, end = 0; x < width; x = end) {
            while (end < width && row[end] == row[x])
                end++;
            if (row[x] != 0) join(regions + row[x], region_of_rectangle(x, (uint32_t)y, end - x, 1));
        }
    }
    return STATUS_OK;
}

static void merge(Stage *stage, const void *partial, RowRange rows) {
    const Region *found = partial;
    for (int64_t label = 1; label < label_count(stage); label++)
        if (found[label].area > 0) join((Region *)stage->totals + label, found[label]);
}

static const char *const names[] = {"label", "area", "x", "y", "width", "height", "centroid_x", "centroid_y"};

/* `between` stands between the figures, and `after` between the regions. */
static int64_t append_regions(const Stage *stage, bool json, const char *between, const char *after,
                              Bytes *out) {
    int64_t count = 0;
    for (int64_t label = 1; label < label_count(stage); label++) {
        Region region = ((const Region *)stage->totals)[label];
        if (region.area == 0) continue;
        double area = (double)region.area, x = ~region.not_left, y = ~region.not_top;
        double figures[] = {(double)label,
                            area,
                            x,
                            y,
                            region.right - x + 1,
                            region.bottom - y + 1,
                            (double)region.x_sum / area,
                            (double)region.y_sum / area};
        bytes_printf(out, "%s%s", count++ > 0 ? after : "", json ? "{" : "");
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            if (i > 0) bytes_append(out, between, 1);
            if (json) bytes_printf(out, "\"%s\":", names[i]);
            bytes_printf(out, "%.15g", figures[i]);
        }
        if (json) bytes_printf(out, "}");
    }
    return count;
}

static void report(const Stage *stage, bool json, Bytes *out) {
    if (json) bytes_printf(out, "\"regions\":[");
    int64_t count = append_regions(stage, json, json ? "," : " ", json ? "," : "\n", out);
    if (json) bytes_printf(out, "],\"count\":%" PRId64, count);
}

static void tabulate(const Stage *stage, Bytes *out) {
    if (append_regions(stage, false, ",", "\n", out) > 0) bytes_printf(out, "\n");
}

const Op regions_op = {
    .name = "regions",
    .summary = "Print the area, box and centroid of each connected area",
    .details = "A row is the label, the area in pixels, the box's x, y, width and height, and the centroid's x "
               "and y.\n"
               "A gray int32 image is taken as labels. Any other goes through 'label' first.",
    .examples = "gpuimg threshold otsu then regions --json in.pgm",
    .kind = OP_REDUCTION,
    .takes = TAKES_WIDE,
    .options = label_options,
    .params_size = sizeof(LabelParams),
    .expand = expand,
    .survey = &moments_op,
    .learn = learn,
    .cpu = {measure_plain},
    .merge = merge,
    .report = report,
    .columns = "label,area,x,y,width,height,centroid_x,centroid_y",
    .tabulate = tabulate,
};
