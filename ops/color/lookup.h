/* The work of every per-sample op: each sample goes through a table. */
#pragma once

#include "ops/core/tally.h"
#include "ops/engine/op.h"

/* The stage's table holds output samples: one run of value_count() for colour, then one for a second or fourth
 * channel. */
extern const Op lookup_op;

typedef uint32_t (*SampleMap)(const Stage *stage, uint32_t value);

/* Makes the stage a lookup from `in` to `out`. A NULL `alpha` leaves alpha alone. A channel of data goes
 * through `color`. */
Status stage_become_lookup(Stage *stage, SampleMap color, SampleMap alpha, Error *error);
