#include "ops/engine/op.h"

#include <stdlib.h>
#include <string.h>

Status stage_become(Stage *stage, const Op *op, const void *params, Error *error) {
    void *copy = NULL;
    if (op->params_size > 0) {
        copy = calloc(1, op->params_size);
        if (!copy) return FAIL_MEMORY(error);
        if (params) memcpy(copy, params, op->params_size);
    }
    free(stage->params);
    stage->params = copy;
    stage->op = op;
    return op->plan ? op->plan(stage, error) : STATUS_OK;
}
