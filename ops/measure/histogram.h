/* The count of each value. For a picture, the stage's totals are laid out as tally_samples() has them. */
#pragma once

#include "ops/engine/op.h"

extern const Op histogram_op;

/* Turns a finished stage's totals into the number of samples up to each value, alpha aside, and returns them.
 */
const int64_t *histogram_cumulate_colors(Stage *stage);
