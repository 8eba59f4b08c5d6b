#include "cli/run/lane.h"

#include <stdlib.h>

/* Every lane is allocated as one of these, so that it can join the list. */
typedef struct SpareLane SpareLane;
struct SpareLane {
    Lane lane;
    SpareLane *next;
};

static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static SpareLane *spare_lanes;

static Lane *take_spare(int threads) {
    pthread_mutex_lock(&spare_lock);
    SpareLane **link = &spare_lanes;
    while (*link && (*link)->lane.on_cpu.threads != threads)
        link = &(*link)->next;
    SpareLane *spare = *link;
    if (spare) *link = spare->next;
    pthread_mutex_unlock(&spare_lock);
    return (Lane *)spare;
}

Lane *lane_open(Run *run, int threads) {
    Lane *lane = take_spare(threads);
    if (!lane) {
        SpareLane *fresh = calloc(1, sizeof *fresh);
        if (!fresh) return NULL;
        lane = &fresh->lane;
        lane->on_cpu = (Executor){&run->device->cpu, threads, run->settings->band_rows, run->timeline};
        lane->on_gpu = (Executor){NULL, threads, run->settings->band_rows, run->timeline};
    }
    lane->run = run;
    return lane;
}

void lane_trim(Lane *lane) {
    executor_close(&lane->on_cpu);
    executor_close(&lane->on_gpu);
    buffer_free(&lane->decoded);
    buffer_free(&lane->result);
    for (int node = 0; node < lane->run->recipe->count; node++) {
        buffer_free(&lane->shared[node]);
        buffer_free(&lane->split[node]);
    }
}

void lane_leave(Lane *lane) {
    if (!lane) return;
    timeline_enter(lane->run->timeline, PHASE_IDLE);
    SpareLane *spare = (SpareLane *)lane;
    pthread_mutex_lock(&spare_lock);
    spare->next = spare_lanes;
    spare_lanes = spare;
    pthread_mutex_unlock(&spare_lock);
}
