/* A straight chain of steps, planned for one image. planner.h adds the steps, and executor.h runs them. */
#pragma once

#include "ops/engine/op.h"

/* One step may become several stages, and others adapt the image to its formats. */
enum { MAX_STEPS = 64, MAX_STAGES = 2 * MAX_STEPS + 16 };

/* Start with the members above `count` set, and zero the rest. */
struct Plan {
    Shape shape;       /* of the result so far; zeros before a source or a collector */
    Metadata metadata; /* of the result so far; owned */
    int64_t max_pixels;
    Color background;
    int64_t frame; /* of an op that makes several images */

    int count;
    Stage stages[MAX_STAGES];
    Bytes waiting; /* Steps behind a late stage, each with its own copy of its parameters */
    /* Where executor_learn_shape() stopped, if it ran: the next stage, and its input in the executor's memory.
     */
    int stages_run;
    const uint8_t *stored;
};

/* Plans one stage exactly as given, with no check of its input. A stage with nothing to do is left out. */
Status plan_append(Plan *plan, Step step, Error *error);

/* Merges into stage `index` the one after it, if the two can be one. */
Status plan_fuse(Plan *plan, int index, Error *error);

/* False while the last stage is late: the shape of its result is known only once it has run. */
bool plan_knows_shape(const Plan *plan);

/* The most memory that the images stored between passes take at once. */
int64_t plan_stored_bytes(const Plan *plan);

/* Frees a list of steps like `waiting`. */
void free_steps(Bytes *steps);
/* Leaves a plan that has run with only its result's shape and metadata. */
void plan_forget_stages(Plan *plan);
void plan_free(Plan *plan);
