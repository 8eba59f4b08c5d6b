#include "cli/run/budget.h"

void budget_open(Budget *budget, int64_t total, int sharers) {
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
