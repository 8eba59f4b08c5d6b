/* How a pass is cut into bands. */
#pragma once

#include "ops/engine/pass.h"

typedef struct {
    int64_t rows, count;
    int workers;
} Banding;

Banding choose_banding(const Pass *pass, const Executor *executor);

/* Sets rows[i] to the rows that enter stage i, for `out` to result. rows[pass->end] is `out`. */
void trace_rows(const Pass *pass, RowRange out, RowRange rows[MAX_STAGES + 1]);
/* The same for band `index`. */
void trace_band(const Pass *pass, const Banding *banding, int64_t index, RowRange rows[MAX_STAGES + 1]);
