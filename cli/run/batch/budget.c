#include "cli/run/batch/budget.h"

void budget_open(Budget *budget, int64_t total, int sharers) {
    *budget = (Budget){total, total / sharers, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
}

void budget_take(Budget *budget, int64_t bytes) {
    pthread_mutex_lock(&budget->lock);
    int64_t ticket = budget->tickets_given++;
    while (ticket != budget->ticket_due || (budget->taken > 0 && budget->taken + bytes > budget->total))
        pthread_cond_wait(&budget->changed, &budget->lock);
    budget->ticket_due++;
    budget->taken += bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}

void budget_return(Budget *budget, int64_t bytes) {
    pthread_mutex_lock(&budget->lock);
    budget->taken -= bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}
