#include "ops/filter/chain.h"

#include "ops/core/cores.h"

/* A chain of up to this many filters always streams. */
enum { SHORT_CHAIN = 8 };

/* The rows that a band shares with its neighbours because of this stage. */
static int64_t shared_rows(const Stage *stage) {
    if (!stage->op->needs || stage->in.height != stage->out.height) return 0;
    int64_t middle = stage->out.height / 2;
    return row_count(stage->op->needs(stage, (RowRange){middle, middle + 1})) - 1;
}

Status plan_chained_filter(Plan *plan, const Step *step, Error *error) {
    int index = plan->count;
    TRY(plan_append(plan, *step, error));
    if (plan->count == index) return STATUS_OK;
    int64_t filters = 0, shared = 0;
    for (int i = index; i >= 0; i--) {
        int64_t rows = shared_rows(&plan->stages[i]);
        filters += rows > 0;
        shared += rows;
        if (stage_stores_input(&plan->stages[i])) break;
    }
    /* Little is made twice once a band holds three times the shared rows. If the workers' bands would then hold
     * the whole image between them, storing it takes no more memory. */
    if (filters > SHORT_CHAIN && 3 * shared * usable_cores() >= plan->shape.height)
        plan->stages[index].needs_whole_input = true;
    return STATUS_OK;
}
