#include "cli/run/budget.h"

#include <malloc.h>

#include "ops/core/numbers.h"

/* malloc() keeps freed blocks of up to 32 MiB for the thread that had them, where no other can use them. With
 * small shares, they must go back to the system. */
static void limit_kept_blocks(int64_t fair_share) {
    enum { LEAST_LIMIT = 1 << 20, USUAL_LIMIT = 32 << 20 };
    int64_t limit = max64(fair_share / 8, LEAST_LIMIT);
    if (limit >= USUAL_LIMIT) return;
    mallopt(M_MMAP_THRESHOLD, (int)limit);
    mallopt(M_TRIM_THRESHOLD, (int)(2 * limit));
}

void budget_open(Budget *budget, int64_t total, int sharers) {
    limit_kept_blocks(total / sharers);
    *budget = (Budget){total, .fair_share = total / sharers, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
}

void budget_hold(Budget *budget, int64_t *held, int64_t bytes) {
    if (!budget || bytes <= *held) return;
    budget_release(budget, held);
    *held = bytes;
    pthread_mutex_lock(&budget->lock);
    int64_t ticket = budget->tickets_given++;
    while (ticket != budget->ticket_due || (budget->taken > 0 && budget->taken + bytes > budget->total))
        pthread_cond_wait(&budget->changed, &budget->lock);
    budget->ticket_due++;
    budget->taken += bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}

void budget_release(Budget *budget, int64_t *held) {
    if (!budget || *held == 0) return;
    pthread_mutex_lock(&budget->lock);
    budget->taken -= *held;
    *held = 0;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}
