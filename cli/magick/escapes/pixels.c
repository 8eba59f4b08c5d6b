#include "cli/magick/escapes/pixels.h"

#include <inttypes.h>
#include <math.h>

#include "formats/palette/reduce.h"
#include "ops/core/tally.h"
#include "ops/engine/operand.h"
#include "ops/geometry/trim.h"
#include "ops/measure/histogram.h"

enum { KEY_OPAQUE, KEY_MEAN, KEY_DEVIATION, KEY_MIN, KEY_MAX, KEY_COUNT };

/* Each figure is over all channels, alpha included, with ImageMagick's white. */
static Status note_statistics(const Report *report, void *context, Error *error) {
    double *figures = context;
    const Shape *shape = &report->stage->in;
    double pixels = (double)shape->width * (double)shape->height, unit = QUANTUM_RANGE / shape->maxval;
    figures[KEY_MIN] = QUANTUM_RANGE;
    for (int c = 0; c < shape->channels; c++) {
        const int64_t *counts = (const int64_t *)report->stage->totals + c * value_count(shape);
        double mean = 0, squares = 0;
        for (uint32_t value = 0; value <= shape->maxval; value++)
            mean += (double)counts[value] * value * unit / pixels;
        for (uint32_t value = 0; value <= shape->maxval; value++) {
            if (counts[value] == 0) continue;
            squares += (double)counts[value] * (value * unit - mean) * (value * unit - mean);
            figures[KEY_MIN] = fmin(figures[KEY_MIN], value * unit);
            figures[KEY_MAX] = fmax(figures[KEY_MAX], value * unit);
        }
        figures[KEY_MEAN] += mean / shape->channels;
        figures[KEY_DEVIATION] += sqrt(squares / fmax(pixels - 1, 1)) / shape->channels;
        figures[KEY_OPAQUE] = !has_alpha(shape) || (double)counts[shape->maxval] == pixels;
    }
    return STATUS_OK;
}

static Status print_statistic(Subject *subject, int key, Bytes *out, Error *error) {
    double figures[KEY_COUNT] = {[KEY_OPAQUE] = true};
    TRY(describe(subject, false, error));
    if (key != KEY_OPAQUE || has_alpha(&subject->description.shape)) {
        TRY(hold_image(subject->session, subject->image, error));
        TRY(inspect_image(subject->session, subject->image, (Step){&histogram_op}, note_statistics, figures,
                          error));
    }
    if (key == KEY_OPAQUE)
        bytes_printf(out, figures[key] != 0 ? "True" : "False");
    else
        bytes_printf(out, "%.6g", figures[key]);
    return STATUS_OK;
}

static Status print_color_count(Subject *subject, int key, Bytes *out, Error *error) {
    ListedImage *image = subject->image;
    int64_t count = 0;
    TRY(hold_image(subject->session, image, error));
    TRY(count_colors(&operand_image(image->held, image->index)->shape,
                     operand_pixels(image->held, image->index), &count, error));
    bytes_printf(out, "%" PRId64, count);
    return STATUS_OK;
}

static Status note_trim_box(const Report *report, void *context, Error *error) {
    trim_survey_op.report(report->stage, false, context);
    return STATUS_OK;
}

static Status print_trim_box(Subject *subject, int key, Bytes *out, Error *error) {
    Step survey = {&trim_survey_op, &(TrimParams){subject->style->fuzz}};
    return inspect_image(subject->session, subject->image, survey, note_trim_box, out, error);
}

const Property pixel_properties[] = {
    {"@", NULL, print_trim_box, "The box that `-trim` would keep."},
    {"k", "colors", print_color_count, "The number of colours."},
    {"", "opaque", print_statistic, "True or False.", KEY_OPAQUE},
    {"", "mean", print_statistic, "Over all channels, with 65535 for white.", KEY_MEAN},
    {"", "standard-deviation", print_statistic, NULL, KEY_DEVIATION},
    {"", "min", print_statistic, NULL, KEY_MIN},
    {"", "max", print_statistic, NULL, KEY_MAX},
    {0},
};
