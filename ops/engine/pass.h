/* Some stages of a plan, through which bands of rows stream without a stop. Private to the executor. */
#pragma once

#include "ops/engine/executor.h"

/* Rows come from a reader, a stored image or a source, and go to a writer, a stored image or a reduction.
 * Stored images lie in the back end's memory. */
typedef struct {
    Plan *plan;
    int first, end; /* of the plan's stages */
    RowReader *reader;
    const uint8_t *stored_in;
    RowWriter *writer;
    uint8_t *stored_out;
} Pass;

/* The shape that enters stage `index`, or that leaves the plan. */
static inline const Shape *shape_before(const Plan *plan, int index) {
    return index < plan->count ? &plan->stages[index].in : &plan->shape;
}

/* Where a stage's table lies for the executor's device, once it has been uploaded. */
static inline const void *table_on_device(const Executor *executor, const Plan *plan, int index) {
    const void *table = plan->stages[index].table;
    return table && executor->backend->staging ? executor->tables[index].data : table;
}
