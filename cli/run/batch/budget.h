/* Bytes of memory that jobs take and give back, in the order of asking. */
#pragma once

#include <pthread.h>
#include <stdint.h>

typedef struct {
    int64_t total, fair_share, taken;
    int64_t tickets_given, ticket_due;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Budget;

void budget_open(Budget *budget, int64_t total, int sharers);

/* Waits for room. A job larger than the whole budget runs alone. */
void budget_take(Budget *budget, int64_t bytes);
void budget_return(Budget *budget, int64_t bytes);
