/* What compare and its picture of differences share: the parameters, two images brought to one layout, and the
 * rule for when a pixel differs. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

typedef enum {
    METRIC_ALL,
    METRIC_DIFFERING,
    METRIC_MAX_DIFF,
    METRIC_PSNR,
    METRIC_SSIM,
    METRIC_MAE,
    METRIC_RMSE
} Metric;

/* A step should start from `compare_op.defaults`. Its operand is the reference image. */
typedef struct {
    const char *path; /* NULL if the caller fills the operand itself */
    const char *diff_path;
    int64_t max_diff;
    double fuzz; /* in percent of the maxval */
    Metric metric;
    bool ignores_hidden, takes_any_depth;

    uint32_t tolerance;  /* planned: a pixel differs if a sample does by more */
    bool alpha_is_added; /* planned: to one of the two images */
} CompareParams;

/* An op's expand(). It refuses images that cannot be compared, and converts the others to one layout. */
Status expand_pair(Plan *plan, const Step *step, Error *error);

static inline bool needs_ssim(const CompareParams *params) {
    return params->metric == METRIC_ALL || params->metric == METRIC_SSIM;
}

static inline const uint8_t *reference_row(const Band *band, int64_t y) {
    return band->operand + y * row_bytes(&band->stage->in);
}

typedef struct {
    Samples each;
    uint32_t largest;
} Gaps;

/* The channels that the images lack must be 0. */
SHARED_FN Gaps gaps_between(Samples a, Samples b) {
    Gaps gaps = {{{0}}, 0};
    for (int c = 0; c < MAX_CHANNELS; c++) {
        int32_t gap = (int32_t)a.at[c] - (int32_t)b.at[c];
        gaps.each.at[c] = (uint32_t)(gap < 0 ? -gap : gap);
        gaps.largest = gaps.each.at[c] > gaps.largest ? gaps.each.at[c] : gaps.largest;
    }
    return gaps;
}
