/* Each worker takes the next band and carries it all the way: read, upload, stages, download, write.
 * With several workers, those steps overlap on either device. */
#include "ops/core/pool.h"
#include "ops/engine/sweep.h"

static Status read_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    const Pass *pass = sweep->pass;
    uint8_t *pixels = NULL;
    if (carrier->backend->staging) {
        int64_t size = max64(band_input_bytes(carrier), pass->stored_out ? 0 : band_result_bytes(carrier));
        TRY(reserve_for_band(carrier, &carrier->worker->staging, size));
        pixels = carrier->worker->staging.data;
    } else if (pass->first == pass->end && pass->stored_out) {
        pixels = pass->stored_out + carrier->rows[pass->end].first * row_bytes(&pass->reader->shape);
    } else {
        TRY(take_work_buffer(carrier, band_input_bytes(carrier), &pixels));
    }
    RowRange next[MAX_STAGES + 1];
    next[pass->first].first = pass->reader->shape.height;
    if (carrier->band + 1 < sweep->banding.count) trace_band(pass, &sweep->banding, carrier->band + 1, next);
    carrier->data = pixels;
    TRY(enter_phase(carrier, PHASE_READ));
    return feed_read(&sweep->feed, carrier->rows[pass->first], next[pass->first].first, pixels,
                     &carrier->error);
}

/* Leaves `data` NULL before a source, and `band` past the end when there is no more to do. */
static Status claim_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    const Pass *pass = sweep->pass;
    carrier->band = turns_failed(&sweep->turns) ? sweep->banding.count : sweep->next_band++;
    if (carrier->band >= sweep->banding.count) return STATUS_OK;
    trace_band(pass, &sweep->banding, carrier->band, carrier->rows);
    carrier->free_work = 0;
    carrier->data = NULL;
    if (pass->reader) return read_band(carrier);
    if (pass->stored_in)
        carrier->data = pass->stored_in +
                        carrier->rows[pass->first].first * row_bytes(shape_before(pass->plan, pass->first));
    return STATUS_OK;
}

static Status fetch_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    if (!sweep->pass->reader || feed_any_order(&sweep->feed)) return claim_band(carrier);
    TRY(enter_phase(carrier, PHASE_IDLE));
    pthread_mutex_lock(&sweep->feed_lock);
    Status status = claim_band(carrier);
    /* Before the next worker can ask a broken decoder for more. */
    if (status != STATUS_OK) turns_fail(&sweep->turns, carrier->band, status, &carrier->error);
    pthread_mutex_unlock(&sweep->feed_lock);
    return status;
}

static Status write_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    RowWriter *writer = sweep->pass->writer;
    RowRange rows = carrier->rows[sweep->pass->end];
    const uint8_t *data = carrier->data;
    size_t size = (size_t)band_result_bytes(carrier);
    if (writer->encode) {
        TRY(enter_phase(carrier, PHASE_WRITE));
        Bytes *encoded = &carrier->worker->encoded;
        encoded->size = 0;
        TRY(writer->encode(writer, rows, data, encoded, &carrier->error));
        TRY(bytes_status(encoded, &carrier->error));
        data = encoded->data;
        size = encoded->size;
    }
    TRY(enter_phase(carrier, PHASE_IDLE));
    if (!writer->any_order && !turns_wait(&sweep->turns, carrier->band)) return STATUS_OK;
    TRY(enter_phase(carrier, PHASE_WRITE));
    TRY(writer->write(writer, rows, data, size, &carrier->error));
    if (!writer->any_order) turns_pass(&sweep->turns);
    return STATUS_OK;
}

static void tell_watcher(const Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    const Pass *pass = sweep->pass;
    if (!sweep->executor->on_source_rows || pass->reader || pass->stored_in) return;
    pthread_mutex_lock(&sweep->result_lock);
    sweep->executor->on_source_rows(sweep->executor->watcher, row_count(carrier->rows[pass->end]),
                                    shape_before(pass->plan, pass->end)->height);
    pthread_mutex_unlock(&sweep->result_lock);
}

static Status carry_bands(Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    timeline_enter(carrier->sweep->executor->timeline, PHASE_START_UP);
    TRY(worker_open(carrier->worker, carrier->backend, &carrier->error));
    for (;;) {
        TRY(fetch_band(carrier));
        if (carrier->band >= carrier->sweep->banding.count) return STATUS_OK;
        TRY(work_on_band(carrier));
        if (pass->writer) TRY(write_band(carrier));
        tell_watcher(carrier);
    }
}

static void work(void *context, int index) {
    Sweep *sweep = context;
    Executor *executor = sweep->executor;
    Carrier carrier = {.sweep = sweep, .backend = executor->backend, .worker = &executor->workers[index]};
    Status status = carry_bands(&carrier);
    if (status != STATUS_OK) turns_fail(&sweep->turns, carrier.band, status, &carrier.error);
    timeline_enter(executor->timeline, PHASE_IDLE);
}

static bool reads_backwards(const Sweep *sweep) {
    if (sweep->banding.count < 2) return false;
    RowRange top[MAX_STAGES + 1], bottom[MAX_STAGES + 1];
    trace_band(sweep->pass, &sweep->banding, 0, top);
    trace_band(sweep->pass, &sweep->banding, sweep->banding.count - 1, bottom);
    int first = sweep->pass->first;
    return top[first].first > bottom[first].first || top[first].end > bottom[first].end;
}

static Status run_sweep(Sweep *sweep, Error *error) {
    bool reads = sweep->pass->reader != NULL;
    Executor *executor = sweep->executor;
    /* The tables are on their way on the first worker's stream, which orders nothing for the others. */
    if (sweep->banding.workers != 1) TRY(executor->backend->wait(executor->workers[0].stream, error));
    timeline_enter(executor->timeline, reads ? PHASE_READ : PHASE_IDLE);
    if (reads && reads_backwards(sweep)) TRY(feed_allow_any_order(&sweep->feed, error));
    timeline_enter(executor->timeline, PHASE_IDLE);
    pool_run(sweep->banding.workers, work, sweep);
    TRY(turns_status(&sweep->turns, error));
    if (!reads) return STATUS_OK;
    timeline_enter(executor->timeline, PHASE_READ);
    return feed_drain(&sweep->feed, error);
}

Status pass_run(const Pass *pass, Executor *executor, Error *error) {
    if (pass->reader) pass->reader->threads = executor->threads;
    Sweep sweep = {.pass = pass,
                   .executor = executor,
                   .banding = choose_banding(pass, executor),
                   .feed = feed_open(pass->reader),
                   .feed_lock = PTHREAD_MUTEX_INITIALIZER,
                   .result_lock = PTHREAD_MUTEX_INITIALIZER,
                   .device_lock = PTHREAD_RWLOCK_INITIALIZER};
    turns_open(&sweep.turns);
    Status status = run_sweep(&sweep, error);
    turns_close(&sweep.turns);
    feed_close(&sweep.feed);
    return status;
}
