#include "ops/engine/plan.h"

#include <string.h>

static Status plan_stage(const Plan *plan, Stage *stage, Step step, Error *error) {
    const Op *op = step.op;
    if (op->kind != OP_SOURCE && !op->takes_arrays && !is_picture(&stage->in))
        return FAIL(error, "%s takes an image of 8 or 16 bits, not %s of %s", op->name,
                    stage->in.is_list ? "a list" : "an array", sample_type_name(stage->in.type));
    if (stage->in.columns && op->plan && !op->needs_no_device)
        return FAIL_USAGE(error, "%s cannot follow compact --coords, which gives a table", op->name);
    TRY(stage_become(stage, op, step.params, error));
    return shape_check(&stage->out, plan->max_pixels, error);
}

Status plan_add(Plan *plan, Step step, bool may_give_array, Error *error) {
    if (plan->count == MAX_STAGES) return FAIL_USAGE(error, "a chain may have at most %d ops", MAX_STEPS);
    Stage *stage = &plan->stages[plan->count];
    *stage = (Stage){.name = step.op->name,
                     .in = plan->shape,
                     .out = plan->shape,
                     .frame = plan->frame,
                     .may_give_array = may_give_array};
    Status status = plan_stage(plan, stage, step, error);
    if (status != STATUS_OK || stage->is_identity) {
        stage_free(stage);
        return status;
    }
    plan->shape = stage->out;
    plan->count++;
    return plan->count > 1 ? plan_fuse(plan, plan->count - 2, error) : STATUS_OK;
}

Status plan_fuse(Plan *plan, int index, Error *error) {
    Stage *stage = &plan->stages[index], *next = stage + 1;
    if (index + 1 == plan->count || stage->op != next->op || !stage->op->absorb) return STATUS_OK;
    TRY(stage->op->absorb(stage, next, error));
    stage_free(next);
    memmove(next, next + 1, (size_t)(--plan->count - index - 1) * sizeof *next);
    return STATUS_OK;
}

void plan_follow_length(Plan *plan, int index) {
    const Shape *list = &plan->stages[index].out;
    if (!list->is_list) return;
    for (int i = index + 1; i < plan->count; i++)
        plan->stages[i].in.height = plan->stages[i].out.height = list->height;
    plan->shape.height = list->height;
}

bool plan_knows_shape(const Plan *plan) {
    for (int i = 0; i < plan->count; i++)
        if (plan->stages[i].op->finish) return false;
    return true;
}

int64_t plan_stored_bytes(const Plan *plan) {
    int64_t largest = 0, count = 0;
    for (const Stage *stage = plan->stages; stage < plan->stages + plan->count; stage++) {
        if (!stage_stores_input(stage)) continue;
        largest = max64(largest, max64(image_bytes(&stage->in), image_bytes(&stage->out)));
        count += 1 + (stage->op->kind == OP_WHOLE);
    }
    return largest * min64(count, 2);
}

bool plan_can_run_again(const Plan *plan) {
    for (int i = 0; i < plan->count; i++)
        if (plan->stages[i].op->survey || plan->stages[i].op->merge) return false;
    return plan_knows_shape(plan);
}

void plan_free(Plan *plan) {
    while (plan->count > 0)
        stage_free(&plan->stages[--plan->count]);
}
