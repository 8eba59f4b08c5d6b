#include "ops/engine/stage.h"

#include <stdlib.h>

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
    free(stage->table);
    free(stage->totals);
    *stage = (Stage){0};
}
