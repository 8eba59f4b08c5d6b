#include "cli/run/batch.h"

#include "cli/run/job.h"
#include "cli/run/lane.h"
#include "ops/core/pool.h"

typedef struct {
    Run *run;
    int root;
    const InputList *inputs;
    int lanes;
    bool keeps_order, shows_progress;
    Budget budget;
    Turns turns;
    _Atomic int64_t next;
    pthread_mutex_t lock; /* over `worst` and the run's totals */
    Status worst;
} Batch;

/* Counts one input. A status above STATUS_FAILED holds for the whole command, so it ends the batch, and what
 * fails after it is not shown. */
static void record(Batch *batch, bool skipped, Status status, const Error *error) {
    const Run *run = batch->run;
    Totals *totals = run->totals;
    /* In a batch, options that do not suit one file are that file's failure. */
    if (status == STATUS_USAGE && totals->is_batch) status = STATUS_FAILED;
    pthread_mutex_lock(&batch->lock);
    if (status != STATUS_OK && batch->worst <= STATUS_FAILED) {
        run->observer->failure(error);
        batch->worst = status;
    }
    if (status > STATUS_FAILED) batch->next = batch->inputs->count;
    ++*(skipped ? &totals->skipped : status == STATUS_OK ? &totals->done : &totals->failed);
    if (batch->shows_progress)
        run->observer->progress(COUNTING_FILES, totals->done + totals->failed,
                                batch->inputs->count - totals->skipped);
    pthread_mutex_unlock(&batch->lock);
}

static void run_input(Batch *batch, Lane *lane, int64_t index) {
    Job job = {lane,
               batch->root,
               input_at(batch->inputs, index),
               {batch->keeps_order ? &batch->turns : NULL, index},
               batch->inputs->count > 1 ? &batch->budget : NULL};
    Error error;
    bool skipped = false;
    Status status = run_job(&job, &skipped, &error);
    bool has_turn = batch->keeps_order && turns_wait(&batch->turns, index);
    const Observer *observer = batch->run->observer;
    if (observer->input_done && status <= STATUS_FAILED) {
        Status told =
            observer->input_done(observer, job.input.path, status == STATUS_OK ? NULL : &error, &error);
        if (told != STATUS_OK) status = told;
    }
    record(batch, skipped, status, &error);
    if (!has_turn) return;
    if (status > STATUS_FAILED) turns_fail(&batch->turns, index, status, &error);
    turns_pass(&batch->turns);
}

static void run_lane(void *context, int index) {
    Batch *batch = context;
    Lane *lane = lane_open(batch->run, (int)ceil_div(batch->run->settings->threads, batch->lanes));
    Error error;
    if (!lane) record(batch, false, FAIL_MEMORY(&error), &error);
    for (int64_t i; lane && (i = batch->next++) < batch->inputs->count;)
        run_input(batch, lane, i);
    lane_leave(lane);
}

Status run_batch(Run *run, int root, const InputList *inputs) {
    const Settings *settings = run->settings;
    Batch batch = {run,
                   root,
                   inputs,
                   (int)clamp64(inputs->count, 1, settings->threads),
                   .keeps_order = recipe_keeps_order(run->recipe, root),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    batch.shows_progress = run->observer->progress && recipe_is_batch(run->recipe);
    if (inputs->count > 1)
        budget_open(&batch.budget, settings->memory_mb ? settings->memory_mb << 20 : host_memory_bytes() / 4,
                    batch.lanes);
    turns_open(&batch.turns);
    if (batch.shows_progress) run->observer->progress(COUNTING_FILES, 0, inputs->count);
    timeline_enter(run->timeline, PHASE_IDLE);
    pool_run(batch.lanes, run_lane, &batch);
    turns_close(&batch.turns);
    return batch.worst;
}

Status run_alone(Run *run, int root) {
    const char *path = run->recipe->nodes[root].reading.path;
    Job job = {lane_open(run, (int)run->settings->threads), root, {path, path}};
    Error error;
    bool skipped = false;
    Status status = job.lane ? run_job(&job, &skipped, &error) : FAIL_MEMORY(&error);
    lane_leave(job.lane);
    if (status != STATUS_OK) run->observer->failure(&error);
    return status;
}
