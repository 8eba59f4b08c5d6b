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

Status stage_allocate_table(Stage *stage, int64_t size, Error *error) {
    free(stage->table);
    stage->table = calloc(1, (size_t)size + BUFFER_MARGIN);
    stage->table_bytes = size;
    return stage->table ? STATUS_OK : FAIL_MEMORY(error);
}

Status stage_allocate_totals(Stage *stage, int64_t size, Error *error) {
    stage->totals = calloc(1, (size_t)size);
    return stage->totals ? STATUS_OK : FAIL_MEMORY(error);
}

void stage_free(Stage *stage) {
    free(stage->params);
    if (!stage->borrows_table) free(stage->table);
    free(stage->totals);
    *stage = (Stage){0};
}
