/* The state of a pass while it runs. Private to pass.c and band_work.c. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "ops/engine/bands.h"
#include "ops/engine/feed.h"
#include "ops/engine/turns.h"

typedef struct {
    const Pass *pass;
    Executor *executor;
    Banding banding;
    Feed feed;
    pthread_mutex_t feed_lock;
    _Atomic int64_t next_band;
    Turns turns;
    pthread_mutex_t result_lock;  /* over a reduction's totals and the watcher */
    _Atomic int64_t piece_rows;   /* 0 until the card runs short of memory */
    pthread_rwlock_t device_lock; /* shared until then, and exclusive after */
} Sweep;

/* One worker's state, for the band in hand. */
typedef struct {
    Sweep *sweep;
    const Backend *backend;
    Worker *worker;
    int64_t band;
    RowRange rows[MAX_STAGES + 1];
    const uint8_t *data; /* where the band is now */
    int free_work;       /* the work buffer that does not hold it */
    Error error;
} Carrier;

/* If the run is timed, lets the device finish the worker's present phase, and enters another. */
Status enter_phase(Carrier *carrier, int phase);
/* buffer_reserve(), timed as start-up when it has to allocate. */
Status reserve_for_band(Carrier *carrier, Buffer *buffer, int64_t size);

int64_t band_input_bytes(const Carrier *carrier);
int64_t band_result_bytes(const Carrier *carrier);
Status take_work_buffer(Carrier *carrier, int64_t size, uint8_t **data);

/* Takes the band through the pass's stages. The result is stored, merged, or left in host memory at `data`. */
Status work_on_band(Carrier *carrier);
