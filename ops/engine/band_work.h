/* A band's time on the device: upload, stages, download. Private to the executor; pass_run.c reads and writes
 * the bands. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "ops/engine/bands.h"
#include "ops/engine/feed.h"
#include "ops/engine/turns.h"

/* What the workers of one pass share. */
typedef struct {
    const Pass *pass;
    Executor *executor;
    Banding banding;
    Feed feed;
    pthread_mutex_t feed_lock; /* held to claim a band and read it, if rows must be read in order */
    _Atomic int64_t next_band;
    Turns turns;                 /* by band: the order of writing, and the first failure */
    pthread_mutex_t result_lock; /* over a reduction's totals and the watcher */

    /* Once the card has run short of memory, one worker at a time has it, and cuts its band into pieces. */
    _Atomic int64_t piece_rows; /* 0 until then */
    pthread_rwlock_t device_lock;
} RunningPass;

/* One worker's state, for the band in hand. */
typedef struct {
    RunningPass *running;
    const Backend *backend;
    Worker *worker;
    int64_t band;
    RowRange rows[MAX_STAGES + 1]; /* that enter each stage, as trace_band() sets them */
    const uint8_t *data;           /* where the band is now */
    int free_work;                 /* the work buffer that does not hold it */
    Error error;
} BandTask;

/* If the run is timed, lets the device finish the worker's present phase, and enters another. */
Status enter_phase(BandTask *task, int phase);
/* buffer_reserve(), timed as start-up when it has to allocate. */
Status reserve_for_band(BandTask *task, Buffer *buffer, int64_t size);

int64_t band_input_bytes(const BandTask *task);
int64_t band_result_bytes(const BandTask *task);
/* Gives the one of the worker's two work buffers that does not hold the band. */
Status take_work_buffer(BandTask *task, int64_t size, uint8_t **data);

/* Takes the band through the pass's stages. The result is stored, merged, or left in host memory at `data`. */
Status work_on_band(BandTask *task);
