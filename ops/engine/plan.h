/* A chain of steps, planned for one image. */
#pragma once

#include "ops/engine/op.h"

enum { MAX_STEPS = 64, MAX_STAGES = MAX_STEPS + 8 /* the rest adapt the image to its formats */ };

/* Start with `shape` (zeros before a source) and `max_pixels` set. */
typedef struct {
    Shape shape; /* of the result so far */
    int64_t max_pixels;
    int64_t frame; /* of a source */
    int count;
    Stage stages[MAX_STAGES];
} Plan;

/* Plans one more step. A step with nothing to do adds no stage. */
Status plan_add(Plan *plan, Step step, bool may_give_array, Error *error);

/* Passes on to the later stages the length of the list that stage `index` turned out to give. */
void plan_follow_length(Plan *plan, int index);

/* Merges into stage `index` the one after it, if the two can be one. */
Status plan_fuse(Plan *plan, int index, Error *error);

/* True if the shape of the result is known without running the plan. */
bool plan_knows_shape(const Plan *plan);

/* The most memory that the images stored between passes take at once. */
int64_t plan_stored_bytes(const Plan *plan);

/* True if running the plan will not change it. */
bool plan_can_run_again(const Plan *plan);

void plan_free(Plan *plan);
