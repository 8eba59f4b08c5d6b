#include "ops/engine/plan.h"

#include <stdlib.h>
#include <string.h>

/* The resolution follows scaling and turning, so that the physical size holds. */
static void follow_resolution(Metadata *metadata, const Stage *stage) {
    double old_x = metadata->x_dpi;
    if (stage->swaps_axes) metadata->x_dpi = metadata->y_dpi, metadata->y_dpi = old_x;
    if (!stage->rescales) return;
    metadata->x_dpi *= (double)stage->out.width / (double)stage->in.width;
    metadata->y_dpi *= (double)stage->out.height / (double)stage->in.height;
}

static void follow_edits(Metadata *metadata, const Stage *stage) {
    bool resizes = op_has_input(stage->op) &&
                   (stage->out.width != stage->in.width || stage->out.height != stage->in.height);
    Edit edit = resizes || stage->swaps_axes || stage->op->moves_pixels ? EDIT_GEOMETRY : EDIT_VALUES;
    if (!stage->op->is_codec && edit > metadata->edit) metadata->edit = edit;
}

Status plan_append(Plan *plan, Step step, Error *error) {
    if (plan->count == MAX_STAGES)
        return FAIL_USAGE(error, "the chain is too long; split it into two commands");
    Stage *stage = &plan->stages[plan->count];
    *stage = (Stage){.name = step.op->name,
                     .in = plan->shape,
                     .out = plan->shape,
                     .metadata = &plan->metadata,
                     .operand = step.operand,
                     .background = plan->background,
                     .frame = plan->frame,
                     .may_give_array = step.may_give_array};
    Status status = stage_become(stage, step.op, step.params, error);
    if (status == STATUS_OK && !step.op->is_codec) status = shape_check(&stage->out, plan->max_pixels, error);
    if (status != STATUS_OK || stage->is_identity) {
        stage_free(stage);
        return status;
    }
    stage->metadata = NULL;
    follow_resolution(&plan->metadata, stage);
    follow_edits(&plan->metadata, stage);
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

bool plan_knows_shape(const Plan *plan) {
    return plan->count == 0 || !plan->stages[plan->count - 1].is_late;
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

void free_steps(Bytes *steps) {
    for (size_t i = 0; i < steps->size / sizeof(Step); i++)
        free((void *)((Step *)steps->data)[i].params);
    bytes_free(steps);
}

void plan_forget_stages(Plan *plan) {
    while (plan->count > 0)
        stage_free(&plan->stages[--plan->count]);
    plan->stages_run = 0;
    plan->stored = NULL;
}

void plan_free(Plan *plan) {
    plan_forget_stages(plan);
    free_steps(&plan->waiting);
    metadata_free(&plan->metadata);
}
