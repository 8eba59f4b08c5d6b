#include "ops/engine/planner.h"

#include <stdlib.h>
#include <string.h>

#include "ops/color/conform.h"

Status check_samples(const Op *op, const Shape *in, Error *error) {
    if (is_picture(in) || op->takes & TAKES_ARRAYS) return STATUS_OK;
    const char *type = shape_type_name(in);
    if (in->is_list) return FAIL(error, "%s takes an image, not a list of %s", op->name, type);
    if (op->takes & TAKES_WIDE && in->type != SAMPLE_I64) return STATUS_OK;
    if (op->takes & TAKES_WIDE)
        return FAIL(error, "%s takes no int64; cast it first, as in 'cast int32 then %s'", op->name, op->name);
    return FAIL(error,
                "%s takes an image of uint8 or uint16, not of %s; cast it first, as in "
                "'cast uint16 --range LO,HI then %s'",
                op->name, type, op->name);
}

static Status check_input(const Op *op, const Shape *in, Error *error) {
    if (!op_has_input(op) || op->is_codec) return STATUS_OK;
    TRY(check_samples(op, in, error));
    if (in->columns && !(op->takes & TAKES_TABLES))
        return FAIL_USAGE(error, "%s cannot follow compact --coords, which gives a table", op->name);
    return STATUS_OK;
}

static Status hold_back(Plan *plan, Step step, Error *error) {
    void *params = calloc(1, step.op->params_size + 1);
    Step *held = params ? (Step *)bytes_extend(&plan->waiting, sizeof step) : NULL;
    if (!held) {
        free(params);
        return FAIL_MEMORY(error);
    }
    if (step.params) memcpy(params, step.params, step.op->params_size);
    *held = step;
    held->params = params;
    return STATUS_OK;
}

Status plan_add(Plan *plan, Step step, Error *error) {
    if (!plan_knows_shape(plan)) return hold_back(plan, step, error);
    TRY(check_input(step.op, &plan->shape, error));
    if (step.op->wants && is_picture(&plan->shape))
        TRY(plan_conform(plan, step.op->wants(&step, plan->shape), error));
    return step.op->expand ? step.op->expand(plan, &step, error) : plan_append(plan, step, error);
}

Status plan_resume(Plan *plan, Error *error) {
    Stage *late = &plan->stages[plan->count - 1];
    late->is_late = false;
    plan->shape = late->out;
    Bytes steps = plan->waiting;
    plan->waiting = (Bytes){0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < steps.size / sizeof(Step) && status == STATUS_OK; i++)
        status = plan_add(plan, ((Step *)steps.data)[i], error);
    free_steps(&steps);
    return status;
}
