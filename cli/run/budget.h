/* Limits the memory of a batch. Jobs take bytes from the budget and give them back, in the order of asking. */
#pragma once

#include <pthread.h>
#include <stdint.h>

typedef struct {
    int64_t total, taken;
    int64_t fair_share;                /* a lane that has needed more than this frees its buffers afterwards */
    int64_t tickets_given, ticket_due; /* number the requests, so that small ones cannot starve a large one */
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Budget;

void budget_open(Budget *budget, int64_t total, int sharers);

/* Waits until the caller may hold `bytes` in place of `*held`, and records that. A job that is larger than the
 * whole budget runs alone. Both functions do nothing if `budget` is NULL. */
void budget_hold(Budget *budget, int64_t *held, int64_t bytes);
/* A job must call this before it waits for another, which may be waiting for memory. */
void budget_release(Budget *budget, int64_t *held);
