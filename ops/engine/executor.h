/* Runs plans on a back end. It cuts a plan into passes, at each stage that must see all of its input, and
 * carries bands of rows through each pass. It keeps its buffers from one image to the next. */
#pragma once

#include "ops/engine/backend.h"
#include "ops/engine/plan.h"
#include "ops/engine/rows.h"
#include "ops/engine/timeline.h"
#include "ops/engine/worker.h"

/* Set the members above `workers` and zero the rest. */
typedef struct {
    const Backend *backend;
    int threads;
    int64_t band_rows;  /* 0 to let the executor choose */
    Timeline *timeline; /* optional; with one, the executor waits for the device after each phase */
    /* Optional: told of each band that a source has made, by one thread at a time. */
    void (*on_source_rows)(void *watcher, int64_t rows, int64_t height);
    void *watcher;

    Worker *workers;
    Buffer tables[MAX_STAGES];
    const uint8_t *operands[MAX_STAGES]; /* where each stage's operand lies on the device */
    Buffer stored[2];                    /* images between passes go into these, in turn */
    int last_stored;                     /* the one that was taken last */
} Executor;

/* These functions ignore `reader`, which may then be NULL, if the plan starts with a source or a collector. */

/* Runs as much of the plan as it takes to know the shape of its result, which is often nothing. The caller may
 * then add steps. The executor holds the work done so far until it is given another plan. */
Status executor_learn_shape(Executor *executor, Plan *plan, RowReader *reader, Error *error);

/* Runs the plan, or the rest of it. `writer` is NULL if it ends with a reduction. */
Status executor_run(Executor *executor, Plan *plan, RowReader *reader, RowWriter *writer, Error *error);

/* Runs the plan, or the rest of it, and leaves the result in `result`, in the back end's memory. */
Status executor_store(Executor *executor, Plan *plan, RowReader *reader, Buffer *result, Error *error);

/* For a plan of row ops, between whole images in the back end's memory. `in` is NULL for a source. */
Status executor_run_stored(Executor *executor, Plan *plan, const uint8_t *in, uint8_t *out, Error *error);

/* Frees the executor's buffers. It may be used again. */
void executor_close(Executor *executor);
