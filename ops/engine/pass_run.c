/* Each worker takes the next band and carries it all the way: read, upload, stages, download, write.
 * With several workers, those steps overlap on either device. */
#include "ops/engine/pass_run.h"

#include "ops/core/pool.h"
#include "ops/engine/band_work.h"

static Status read_band(BandTask *task) {
    RunningPass *running = task->running;
    const Pass *pass = running->pass;
    uint8_t *pixels = NULL;
    if (task->backend->staging) {
        int64_t size = max64(band_input_bytes(task), pass->stored_out ? 0 : band_result_bytes(task));
        TRY(reserve_for_band(task, &task->worker->staging, size));
        pixels = task->worker->staging.data;
    } else if (pass->first == pass->end && pass->stored_out) {
        pixels = pass->stored_out + task->rows[pass->end].first * row_bytes(&pass->reader->shape);
    } else {
        TRY(take_work_buffer(task, band_input_bytes(task), &pixels));
    }
    RowRange next[MAX_STAGES + 1];
    next[pass->first].first = pass->reader->shape.height;
    if (task->band + 1 < running->banding.count) trace_band(pass, &running->banding, task->band + 1, next);
    task->data = pixels;
    TRY(enter_phase(task, PHASE_READ));
    return feed_read(&running->feed, task->rows[pass->first], next[pass->first].first, pixels, &task->error);
}

/* Leaves `data` NULL before a source, and `band` past the end when there is no more to do. */
static Status claim_band(BandTask *task) {
    RunningPass *running = task->running;
    const Pass *pass = running->pass;
    task->band = turns_failed(&running->turns) ? running->banding.count : running->next_band++;
    if (task->band >= running->banding.count) return STATUS_OK;
    trace_band(pass, &running->banding, task->band, task->rows);
    task->free_work = 0;
    task->data = NULL;
    if (pass->reader) return read_band(task);
    if (pass->stored_in)
        task->data =
            pass->stored_in + task->rows[pass->first].first * row_bytes(shape_before(pass->plan, pass->first));
    return STATUS_OK;
}

static Status fetch_band(BandTask *task) {
    RunningPass *running = task->running;
    if (!running->pass->reader || feed_any_order(&running->feed)) return claim_band(task);
    TRY(enter_phase(task, PHASE_IDLE));
    pthread_mutex_lock(&running->feed_lock);
    Status status = claim_band(task);
    /* Before the next worker can ask a broken decoder for more. */
    if (status != STATUS_OK) turns_fail(&running->turns, task->band, status, &task->error);
    pthread_mutex_unlock(&running->feed_lock);
    return status;
}

static Status write_band(BandTask *task) {
    RunningPass *running = task->running;
    RowWriter *writer = running->pass->writer;
    RowRange rows = task->rows[running->pass->end];
    const uint8_t *data = task->data;
    size_t size = (size_t)band_result_bytes(task);
    if (writer->encode) {
        TRY(enter_phase(task, PHASE_WRITE));
        Bytes *encoded = &task->worker->encoded;
        encoded->size = 0;
        TRY(writer->encode(writer, rows, data, encoded, &task->error));
        TRY(bytes_status(encoded, &task->error));
        data = encoded->data;
        size = encoded->size;
    }
    TRY(enter_phase(task, PHASE_IDLE));
    if (!writer->any_order && !turns_wait(&running->turns, task->band)) return STATUS_OK;
    TRY(enter_phase(task, PHASE_WRITE));
    TRY(writer->write(writer, rows, data, size, &task->error));
    if (!writer->any_order) turns_pass(&running->turns);
    return STATUS_OK;
}

static void tell_watcher(const BandTask *task) {
    RunningPass *running = task->running;
    const Pass *pass = running->pass;
    if (!running->executor->on_source_rows || pass->reader || pass->stored_in) return;
    pthread_mutex_lock(&running->result_lock);
    running->executor->on_source_rows(running->executor->watcher, row_count(task->rows[pass->end]),
                                      shape_before(pass->plan, pass->end)->height);
    pthread_mutex_unlock(&running->result_lock);
}

static Status carry_bands(BandTask *task) {
    const Pass *pass = task->running->pass;
    timeline_enter(task->running->executor->timeline, PHASE_START_UP);
    TRY(worker_open(task->worker, task->backend, &task->error));
    for (;;) {
        TRY(fetch_band(task));
        if (task->band >= task->running->banding.count) return STATUS_OK;
        TRY(work_on_band(task));
        if (pass->writer) TRY(write_band(task));
        tell_watcher(task);
    }
}

static void work(void *context, int index) {
    RunningPass *running = context;
    Executor *executor = running->executor;
    BandTask task = {.running = running, .backend = executor->backend, .worker = &executor->workers[index]};
    Status status = carry_bands(&task);
    if (status != STATUS_OK) turns_fail(&running->turns, task.band, status, &task.error);
    timeline_enter(executor->timeline, PHASE_IDLE);
}

static bool reads_backwards(const RunningPass *running) {
    if (running->banding.count < 2) return false;
    RowRange top[MAX_STAGES + 1], bottom[MAX_STAGES + 1];
    trace_band(running->pass, &running->banding, 0, top);
    trace_band(running->pass, &running->banding, running->banding.count - 1, bottom);
    int first = running->pass->first;
    return top[first].first > bottom[first].first || top[first].end > bottom[first].end;
}

static Status run_bands(RunningPass *running, Error *error) {
    bool reads = running->pass->reader != NULL;
    Executor *executor = running->executor;
    /* The tables are on their way on the first worker's stream, which orders nothing for the others. */
    if (running->banding.workers != 1) TRY(executor->backend->wait(executor->workers[0].stream, error));
    timeline_enter(executor->timeline, reads ? PHASE_READ : PHASE_IDLE);
    if (reads && reads_backwards(running)) TRY(feed_allow_any_order(&running->feed, error));
    timeline_enter(executor->timeline, PHASE_IDLE);
    pool_run(running->banding.workers, work, running);
    TRY(turns_status(&running->turns, error));
    if (!reads) return STATUS_OK;
    timeline_enter(executor->timeline, PHASE_READ);
    return feed_drain(&running->feed, error);
}

Status pass_run(const Pass *pass, Executor *executor, Error *error) {
    if (pass->reader) pass->reader->threads = executor->threads;
    RunningPass running = {.pass = pass,
                           .executor = executor,
                           .banding = choose_banding(pass, executor),
                           .feed = feed_open(pass->reader),
                           .feed_lock = PTHREAD_MUTEX_INITIALIZER,
                           .result_lock = PTHREAD_MUTEX_INITIALIZER,
                           .device_lock = PTHREAD_RWLOCK_INITIALIZER};
    turns_open(&running.turns);
    Status status = run_bands(&running, error);
    turns_close(&running.turns);
    feed_close(&running.feed);
    return status;
}
