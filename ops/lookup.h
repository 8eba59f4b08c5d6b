/* The work of every per-sample op: each sample goes through a table. */
#pragma once

#include "ops/core/op.h"

/* The stage's table holds output samples: one run for colour, then one for alpha. */
extern const Op lookup_op;

/* Entries in a run. Eight-bit input gets all 256, so that no byte can index past the end. */
SHARED_FN uint32_t lookup_entries(const Shape *in) {
    return in->type == SAMPLE_U8 ? 256 : in->maxval + 1;
}

typedef uint32_t (*SampleMap)(const Stage *stage, uint32_t value);

/* Makes the stage a lookup from `in` to `out`. A NULL `alpha` leaves alpha alone. */
Status stage_become_lookup(Stage *stage, SampleMap color, SampleMap alpha, Error *error);
