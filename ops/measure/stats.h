/* stats works its figures out from a picture's histogram, which is exact, and from the moments of other
 * samples. Its stage is handed to stats_op's twin, pooled_stats_op, when --pool asks for one result over all
 * images. */
#pragma once

#include "ops/engine/op.h"

extern const Op stats_op, pooled_stats_op;

/* Returns the reduction that does the stage's work. */
const Op *stats_reduction(const Stage *stage);
