#include "ops/engine/timeline.h"

#include <string.h>

#include "ops/core/clock.h"

static _Thread_local int current = PHASE_IDLE;

static void count_thread(Phase *phase, int change, double now) {
    if (phase->threads > 0) phase->ms += now - phase->entered_at;
    phase->entered_at = now;
    phase->threads += change;
}

int timeline_enter(Timeline *timeline, int phase) {
    int left = current;
    if (!timeline || phase == left) return left;
    pthread_mutex_lock(&timeline->lock);
    double now = clock_ms();
    if (left != PHASE_IDLE) count_thread(&timeline->phases[left], -1, now);
    if (phase != PHASE_IDLE) count_thread(&timeline->phases[phase], 1, now);
    count_thread(&timeline->busy, (phase != PHASE_IDLE) - (left != PHASE_IDLE), now);
    pthread_mutex_unlock(&timeline->lock);
    current = phase;
    return left;
}

int timeline_stage_phase(Timeline *timeline, const Plan *plan, int index) {
    if (!timeline) return PHASE_IDLE;
    const char *name = plan->stages[index].name;
    int repeat = 0;
    for (int i = 0; i < index; i++)
        repeat += strcmp(plan->stages[i].name, name) == 0;
    pthread_mutex_lock(&timeline->lock);
    Phase *phases = timeline->phases;
    int phase = FIRST_OP_PHASE, end = FIRST_OP_PHASE + timeline->op_count;
    while (phase < end && (phases[phase].repeat != repeat || strcmp(phases[phase].name, name) != 0))
        phase++;
    if (phase == end && end < MAX_PHASES) {
        phases[phase] = (Phase){name, repeat};
        timeline->op_count++;
    }
    pthread_mutex_unlock(&timeline->lock);
    return phase < MAX_PHASES ? phase : PHASE_IDLE;
}
