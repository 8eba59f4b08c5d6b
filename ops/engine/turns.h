/* Lets numbered pieces of work, done on many threads, finish in order, and keeps the earliest failure. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "ops/core/error.h"
#include "ops/core/numbers.h"

enum { TURN_SIGNALS = 32 };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t signals[TURN_SIGNALS]; /* by turn number, so that passing the turn wakes one thread */
    int64_t current, failed_turn;
    _Atomic Status status;
    Error error;
} Turns;

void turns_open(Turns *turns);
void turns_close(Turns *turns);

/* Returns once all earlier turns have passed, or with false if one of them has failed. */
bool turns_wait(Turns *turns, int64_t turn);
void turns_pass(Turns *turns);

void turns_fail(Turns *turns, int64_t turn, Status status, const Error *error);
bool turns_failed(const Turns *turns);

/* For when all threads are done. */
Status turns_status(const Turns *turns, Error *error);
