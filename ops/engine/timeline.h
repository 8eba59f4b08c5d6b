/* For --time: the wall time during which at least one thread was in each phase of the work. Threads are in
 * different phases at once, so the phases may add up to more than the whole. */
#pragma once

#include <pthread.h>

#include "ops/engine/plan.h"

/* The phases from FIRST_OP_PHASE on are those of ops, in the order in which they were met. */
enum {
    PHASE_IDLE, /* the thread waits for another */
    PHASE_START_UP,
    PHASE_PLAN,
    PHASE_READ,
    PHASE_UPLOAD,
    PHASE_DOWNLOAD,
    PHASE_WRITE,
    FIRST_OP_PHASE,
    MAX_PHASES = FIRST_OP_PHASE + MAX_STAGES,
};

typedef struct {
    const char *name; /* of an op */
    int repeat;       /* how many stages of that name come before it in its plan */
    int threads;      /* that are in it now */
    double entered_at, ms;
} Phase;

/* Start with `lock` initialised, and the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    Phase phases[MAX_PHASES];
    int op_count;
    Phase busy; /* any phase but PHASE_IDLE */
} Timeline;

/* Both functions do nothing when `timeline` is NULL. */

/* Moves the calling thread from its phase to another, and returns the one that it left. */
int timeline_enter(Timeline *timeline, int phase);

/* Returns the phase of one stage of a plan. The same stage of another image's plan shares it. */
int timeline_stage_phase(Timeline *timeline, const Plan *plan, int index);
