/* Reports how an image differs from a reference. */
#pragma once

#include "ops/measure/compare/pair.h"

/* Its parameters are CompareParams, and the stage's table is an SsimWindow. */
extern const Op compare_op;

/* One figure of a compare that has run. The errors are in the units of a sample. */
double compare_figure(const Stage *stage, Metric metric);

/* One band's result. */
typedef struct {
    uint64_t differing, gaps, squares;
    int64_t ssim;
    uint32_t largest, largest_in_last; /* in any channel, and in the last */
} ComparePartial;

SHARED_FN ComparePartial count_gaps(ComparePartial partial, Gaps gaps, uint32_t tolerance, Layout layout) {
    uint32_t sum = 0, narrow_squares = 0, last = gaps.each.at[layout.channels - 1];
    /* The channels that are lacking add 0. With their count as its bound, nvcc would not unroll this. */
    for (int c = 0; c < MAX_CHANNELS; c++) {
        sum += gaps.each.at[c];
        if (layout.wide)
            partial.squares += (uint64_t)(gaps.each.at[c] * gaps.each.at[c]);
        else
            narrow_squares += gaps.each.at[c] * gaps.each.at[c];
    }
    partial.differing += gaps.largest > tolerance;
    partial.gaps += sum;
    partial.squares += narrow_squares;
    partial.largest = gaps.largest > partial.largest ? gaps.largest : partial.largest;
    partial.largest_in_last = last > partial.largest_in_last ? last : partial.largest_in_last;
    return partial;
}
