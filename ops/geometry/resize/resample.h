/* The stage of resize that filters samples as they are: across each row, rounded, and then down. */
#pragma once

#include "ops/engine/op.h"
#include "ops/geometry/resize/weights.h"

/* The parameters of every stage of resize. */
typedef struct {
    Axis across, down;
    Shape picture; /* what resize was given, for a stage whose own input is floats */
    bool stores_input;
    int64_t max_taps_across, max_taps_down; /* planned */
} ResampleParams;

extern const Op resample_op;

/* Sets the stage's size, and makes its table: the Taps of each output column, those of each output row, and
 * then the weights. `spare_bytes` more are left zeroed at its end. */
Status plan_resampling(Stage *stage, int64_t spare_bytes, Error *error);

/* The needs() of a stage with that table. */
RowRange resampled_rows(const Stage *stage, RowRange out);

SHARED_FN const Taps *column_taps(const void *table) {
    return (const Taps *)table;
}

SHARED_FN const Taps *row_taps(const Stage *stage, const void *table) {
    return column_taps(table) + stage->out.width;
}
