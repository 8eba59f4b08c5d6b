#include "ops/engine/turns.h"

void turns_open(Turns *turns) {
    pthread_mutex_init(&turns->lock, NULL);
    for (int i = 0; i < TURN_SIGNALS; i++)
        pthread_cond_init(&turns->signals[i], NULL);
    turns->current = 0;
    turns->failed_turn = INT64_MAX;
    turns->status = STATUS_OK;
}

void turns_close(Turns *turns) {
    for (int i = 0; i < TURN_SIGNALS; i++)
        pthread_cond_destroy(&turns->signals[i]);
    pthread_mutex_destroy(&turns->lock);
}

bool turns_wait(Turns *turns, int64_t turn) {
    pthread_mutex_lock(&turns->lock);
    while (turns->current != turn && turns->failed_turn > turn)
        pthread_cond_wait(&turns->signals[turn % TURN_SIGNALS], &turns->lock);
    bool reached = turns->failed_turn > turn;
    pthread_mutex_unlock(&turns->lock);
    return reached;
}

void turns_pass(Turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->current++;
    pthread_cond_broadcast(&turns->signals[turns->current % TURN_SIGNALS]);
    pthread_mutex_unlock(&turns->lock);
}

void turns_fail(Turns *turns, int64_t turn, Status status, const Error *error) {
    pthread_mutex_lock(&turns->lock);
    if (turn < turns->failed_turn) {
        turns->failed_turn = turn;
        turns->error = *error;
        turns->status = status;
    }
    for (int i = 0; i < TURN_SIGNALS; i++)
        pthread_cond_broadcast(&turns->signals[i]);
    pthread_mutex_unlock(&turns->lock);
}

bool turns_failed(const Turns *turns) {
    return turns->status != STATUS_OK;
}

Status turns_status(const Turns *turns, Error *error) {
    if (turns_failed(turns)) *error = turns->error;
    return turns->status;
}
