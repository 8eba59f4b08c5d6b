/* The histogram of int32 and float32 samples, whose bins are learnt from the image; and any histogram as text.
 */
#pragma once

#include <math.h>

#include "ops/core/samples.h"
#include "ops/engine/op.h"

/* `count` bins of equal width, from `low` to `low + span`. A stage's totals hold `stride` counts a channel. */
typedef struct {
    double low, span;
    int64_t count, stride;
} Bins;

/* Its parameters are its Bins. */
extern const Op bins_op;

/* Returns -1 for NaN and the infinities. The last bin includes its upper edge. */
SHARED_FN int64_t bin_of(double value, Bins bins) {
    if (!(fabs(value) < INFINITY)) return -1;
    return min64((int64_t)((value - bins.low) * (double)bins.count / bins.span), bins.count - 1);
}

/* One bin for each value up to the maxval. */
Bins bins_of_picture(const Shape *shape);

/* The merge() of a reduction whose result is an array of int64. */
void merge_counts(Stage *stage, const void *partial, RowRange rows);

#define BIN_COLUMNS "channel,value,count"
void report_bins(const Stage *stage, Bins bins, bool json, Bytes *out);
void tabulate_bins(const Stage *stage, Bins bins, Bytes *out);
