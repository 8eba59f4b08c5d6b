#include "ops/geometry/trim.h"

#include <inttypes.h>
#include <string.h>

#include "ops/core/percent.h"
#include "ops/geometry/crop.h"

static Status plan_survey(Stage *stage, Error *error) {
    TrimParams *params = stage->params;
    double maxval = stage->in.maxval, fuzz = params->fuzz / 100 * maxval;
    /* ImageMagick 7 allows the fuzz to the pixel and to the corner alike, which doubles its square. */
    params->limit = (float)(3 * 2 * fuzz * fuzz * (has_alpha(&stage->in) ? maxval * maxval : 1));
    stage->needs_whole_input = true;
    stage->partial_bytes = sizeof(TrimFindings);
    return stage_allocate_totals(stage, sizeof(TrimFindings), error);
}

/* Returns how many pixels of border a row has at its start or, for the right side, at its end. It looks no
 * further than `most`. */
ALWAYS_INLINE int64_t border_length(const Band *band, int64_t y, int side, int64_t most, Layout layout) {
    enum { CHUNK = 128 };
    const uint8_t *row = band_in_row(band, y);
    int64_t width = band->stage->in.width, length = 0;
    Samples corner = load_pixel(corner_for(band, side), 0, layout.channels, layout.wide);
    float limit = ((const TrimParams *)band->stage->params)->limit;
    bool alpha = has_alpha(&band->stage->in), backwards = side == SIDE_RIGHT;
    for (; length + CHUNK <= most; length += CHUNK) {
        int64_t first = backwards ? width - length - CHUNK : length;
        int differing = 0;
        for (int64_t x = first; x < first + CHUNK; x++)
            differing +=
                trim_distance(load_pixel(row, x, layout.channels, layout.wide), corner, alpha, layout) > limit;
        if (differing > 0) break;
    }
    for (; length < most; length++) {
        Samples pixel = load_pixel(row, backwards ? width - 1 - length : length, layout.channels, layout.wide);
        if (trim_distance(pixel, corner, alpha, layout) > limit) break;
    }
    return length;
}

/* Each row is searched only as far as it could still change the findings. */
ALWAYS_INLINE void survey_rows(const Band *band, int32_t *remaining, Layout layout) {
    const Shape *in = &band->stage->in;
    RowRange rows = band->out_rows;
    for (int side = SIDE_LEFT; side < SIDES; side++) {
        if (side == SIDE_TOP) continue; /* the left side has the same colour, and finds it */
        for (int64_t i = 0; i < row_count(rows) && remaining[SIDE_BOTTOM] == 0; i++) {
            int64_t y = side == SIDE_BOTTOM ? rows.end - 1 - i : rows.first + i;
            int64_t most = in->width - remaining[side], length = border_length(band, y, side, most, layout);
            if (length == most) continue;
            if (side == SIDE_LEFT && remaining[SIDE_TOP] == 0) remaining[SIDE_TOP] = (int32_t)(in->height - y);
            remaining[side] = (int32_t)(side == SIDE_BOTTOM ? y + 1 : in->width - length);
        }
    }
}

ALWAYS_INLINE Status survey(const Band *band, Error *error) {
    TrimFindings findings = {{0}};
    WITH_ANY_LAYOUT(&band->stage->in, survey_rows, band, findings.remaining);
    memcpy(band->out, &findings, sizeof findings);
    return STATUS_OK;
}
SIMD_CLONES(survey)

static void merge(Stage *stage, const void *partial, RowRange rows) {
    int32_t *remaining = ((TrimFindings *)stage->totals)->remaining;
    for (int side = 0; side < SIDES; side++)
        remaining[side] = (int32_t)max64(remaining[side], ((const TrimFindings *)partial)->remaining[side]);
}

/* Returns the box around what differs from the border, once the survey has run. */
static Rectangle trim_box(const Stage *survey) {
    const int32_t *remaining = ((const TrimFindings *)survey->totals)->remaining;
    Size image = size_of(&survey->in);
    if (remaining[SIDE_LEFT] == 0) return (Rectangle){{1, 1}};
    Offset at = {image.width - remaining[SIDE_LEFT], image.height - remaining[SIDE_TOP]};
    Rectangle box = {{remaining[SIDE_RIGHT] - at.x, remaining[SIDE_BOTTOM] - at.y}, at};
    /* Two borders of different colours that meet are a picture, as in a flag. */
    if (box.size.width < 1) box.at.x = 0, box.size.width = image.width;
    if (box.size.height < 1) box.at.y = 0, box.size.height = image.height;
    return box;
}

static void report(const Stage *stage, bool json, Bytes *out) {
    Rectangle box = trim_box(stage);
    bytes_printf(out, "%s%" PRId64 "x%" PRId64 "+%" PRId64 "+%" PRId64 "%s", json ? "\"box\":\"" : "",
                 box.size.width, box.size.height, box.at.x, box.at.y, json ? "\"" : "");
}

const Op trim_survey_op = {
    .name = "trim",
    .kind = OP_REDUCTION,
    .params_size = sizeof(TrimParams),
    .plan = plan_survey,
    .cpu = SIMD_TABLE(survey),
    .merge = merge,
    .report = report,
};

static const Option options[] = {
    {"fuzz", 0, "P%", parse_percentage, offsetof(TrimParams, fuzz), 0, 100,
     .help = "how far from a corner's colour the border may stray (default 0%)"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    stage->is_late = true;
    return STATUS_OK;
}

static Status learn(Stage *stage, Stage *survey, Error *error) {
    return stage_become_crop(stage, trim_box(survey), error);
}

const Op trim_op = {
    .name = "trim",
    .summary = "Remove the border that has the corners' colour",
    .details = "An image of one colour becomes one pixel.",
    .examples = "gpuimg trim --fuzz 5% in.ppm out.ppm\n"
                "gpuimg trim then pad 12 --color white in.ppm framed.png",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(TrimParams),
    .plan = plan,
    .survey = &trim_survey_op,
    .learn = learn,
};
