/* How a pass is cut into bands. */
#pragma once

#include "ops/core/pass.h"

typedef struct {
    int64_t rows, count;
    int workers;
} Banding;

Banding choose_banding(const Pass *pass, const Executor *executor);

/* Sets rows[i] to the rows of band `index` that enter stage i, and rows[pass->end] to those that result. */
void trace_band(const Pass *pass, const Banding *banding, int64_t index, RowRange rows[MAX_STAGES + 1]);
