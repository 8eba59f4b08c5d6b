#include "cli/magick/escapes/statistics.h"

#include <math.h>

#include "ops/core/tally.h"
#include "ops/measure/histogram.h"

static Status note_statistics(const Report *report, void *context, Error *error) {
    double *figures = context;
    const Shape *shape = &report->stage->in;
    double pixels = (double)shape->width * (double)shape->height, unit = QUANTUM_RANGE / shape->maxval;
    figures[STATISTIC_MIN] = QUANTUM_RANGE;
    for (int c = 0; c < shape->channels; c++) {
        const int64_t *counts = (const int64_t *)report->stage->totals + c * value_count(shape);
        double mean = 0, squares = 0;
        for (uint32_t value = 0; value <= shape->maxval; value++)
            mean += (double)counts[value] * value * unit / pixels;
        for (uint32_t value = 0; value <= shape->maxval; value++) {
            if (counts[value] == 0) continue;
            squares += (double)counts[value] * (value * unit - mean) * (value * unit - mean);
            figures[STATISTIC_MIN] = fmin(figures[STATISTIC_MIN], value * unit);
            figures[STATISTIC_MAX] = fmax(figures[STATISTIC_MAX], value * unit);
        }
        figures[STATISTIC_MEAN] += mean / shape->channels;
        figures[STATISTIC_DEVIATION] += sqrt(squares / fmax(pixels - 1, 1)) / shape->channels;
        figures[STATISTIC_OPAQUE] = !has_alpha(shape) || (double)counts[shape->maxval] == pixels;
    }
    return STATUS_OK;
}

Status measure_statistic(Subject *subject, int statistic, double *value, Error *error) {
    TRY(describe(subject, false, error));
    if (statistic == STATISTIC_OPAQUE && !has_alpha(&subject->description.shape)) {
        *value = true;
        return STATUS_OK;
    }
    if (!subject->is_measured) {
        TRY(hold_image(subject->session, subject->image, error));
        TRY(inspect_image(subject->session, subject->image, (Step){&histogram_op}, note_statistics,
                          subject->statistics, error));
        subject->is_measured = true;
    }
    *value = subject->statistics[statistic];
    return STATUS_OK;
}
