/* Each worker takes the next band and carries it all the way: read, upload, stages, download, write.
 * With several workers, those steps overlap on either device. */
#include "ops/core/pass.h"

#include <pthread.h>
#include <stdatomic.h>

#include "ops/core/bands.h"
#include "ops/core/clock.h"
#include "ops/core/feed.h"
#include "ops/core/pool.h"
#include "ops/core/turns.h"

typedef struct {
    const Pass *pass;
    Executor *executor;
    Banding banding;
    Feed feed;
    pthread_mutex_t feed_lock;
    _Atomic int64_t next_band;
    Turns turns;
    pthread_mutex_t result_lock; /* over a reduction's state and the timings */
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
    Timings timings;
    double lap_start;
    Error error;
} Carrier;

static Status end_lap(Carrier *carrier, double *account) {
    if (!carrier->sweep->executor->timed) return STATUS_OK;
    TRY(carrier->backend->wait(carrier->worker->stream, &carrier->error));
    double now = clock_ms();
    *account += now - carrier->lap_start;
    carrier->lap_start = now;
    return STATUS_OK;
}

static int64_t input_bytes(const Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    return rows_bytes(shape_before(pass->plan, pass->first), carrier->rows[pass->first]);
}

static int64_t result_bytes(const Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    if (pass->first == pass->end) return input_bytes(carrier);
    return stage_out_bytes(&pass->plan->stages[pass->end - 1], carrier->rows[pass->end]);
}

static Status take_work_buffer(Carrier *carrier, int64_t size, uint8_t **data) {
    Buffer *buffer = &carrier->worker->work[carrier->free_work];
    carrier->free_work ^= 1;
    TRY(buffer_reserve(buffer, size, &carrier->error));
    *data = buffer->data;
    return end_lap(carrier, &carrier->timings.set_up);
}

static Status read_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    const Pass *pass = sweep->pass;
    uint8_t *pixels = NULL;
    if (carrier->backend->staging) {
        int64_t size = max64(input_bytes(carrier), pass->stored_out ? 0 : result_bytes(carrier));
        TRY(buffer_reserve(&carrier->worker->staging, size, &carrier->error));
        TRY(end_lap(carrier, &carrier->timings.set_up));
        pixels = carrier->worker->staging.data;
    } else if (pass->first == pass->end && pass->stored_out) {
        pixels = pass->stored_out + carrier->rows[pass->end].first * row_bytes(&pass->reader->shape);
    } else {
        TRY(take_work_buffer(carrier, input_bytes(carrier), &pixels));
    }
    RowRange next[MAX_STAGES + 1];
    next[pass->first].first = pass->reader->shape.height;
    if (carrier->band + 1 < sweep->banding.count) trace_band(pass, &sweep->banding, carrier->band + 1, next);
    carrier->data = pixels;
    TRY(feed_read(&sweep->feed, carrier->rows[pass->first], next[pass->first].first, pixels, &carrier->error));
    return end_lap(carrier, &carrier->timings.read);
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
    pthread_mutex_lock(&sweep->feed_lock);
    Status status = claim_band(carrier);
    /* Before the next worker can ask a broken decoder for more. */
    if (status != STATUS_OK) turns_fail(&sweep->turns, carrier->band, status, &carrier->error);
    pthread_mutex_unlock(&sweep->feed_lock);
    return status;
}

static Status upload_band(Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    bool unaligned = (uintptr_t)carrier->data % 16 != 0;
    if (!carrier->backend->staging || pass->first == pass->end || !(pass->reader || unaligned))
        return STATUS_OK;
    uint8_t *pixels = NULL;
    TRY(take_work_buffer(carrier, input_bytes(carrier), &pixels));
    TRY(carrier->backend->copy(carrier->worker->stream, pixels, carrier->data, input_bytes(carrier),
                               &carrier->error));
    carrier->data = pixels;
    return end_lap(carrier, &carrier->timings.upload);
}

static uint8_t *stored_place(const Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    return pass->stored_out + carrier->rows[pass->end].first * row_bytes(shape_before(pass->plan, pass->end));
}

static Status run_stage(Carrier *carrier, int index) {
    const Pass *pass = carrier->sweep->pass;
    const Backend *backend = carrier->backend;
    const Stage *stage = &pass->plan->stages[index];
    Band band = {.stage = stage,
                 .in = carrier->data,
                 .in_rows = carrier->rows[index],
                 .out_rows = carrier->rows[index + 1],
                 .table = backend->staging ? carrier->sweep->executor->tables[index].data : stage->table,
                 .scratch = &carrier->worker->scratch,
                 .stream = carrier->worker->stream,
                 .threads = carrier->sweep->executor->threads};
    /* A kernel's last pack could spill into another worker's rows, so only the CPU writes in place. */
    if (index == pass->end - 1 && pass->stored_out && !backend->staging)
        band.out = stored_place(carrier);
    else
        TRY(take_work_buffer(carrier, stage_out_bytes(stage, band.out_rows), &band.out));
    TRY(backend->run(backend, &band, &carrier->error));
    carrier->data = band.out;
    return end_lap(carrier, &carrier->timings.stages[index]);
}

static Status download_band(Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    const Backend *backend = carrier->backend;
    if (!backend->staging) return STATUS_OK;
    Worker *worker = carrier->worker;
    if (!pass->stored_out) TRY(buffer_reserve(&worker->staging, result_bytes(carrier), &carrier->error));
    TRY(end_lap(carrier, &carrier->timings.set_up));
    uint8_t *target = pass->stored_out ? stored_place(carrier) : worker->staging.data;
    if (target != carrier->data)
        TRY(backend->copy(worker->stream, target, carrier->data, result_bytes(carrier), &carrier->error));
    carrier->data = target;
    TRY(backend->wait(worker->stream, &carrier->error));
    return end_lap(carrier, pass->stored_out ? &carrier->timings.upload : &carrier->timings.download);
}

static Status write_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    RowWriter *writer = sweep->pass->writer;
    RowRange rows = carrier->rows[sweep->pass->end];
    const uint8_t *data = carrier->data;
    size_t size = (size_t)result_bytes(carrier);
    if (writer->encode) {
        Bytes *encoded = &carrier->worker->encoded;
        encoded->size = 0;
        TRY(writer->encode(writer, rows, data, encoded, &carrier->error));
        TRY(bytes_status(encoded, &carrier->error));
        data = encoded->data;
        size = encoded->size;
    }
    if (!writer->any_order && !turns_wait(&sweep->turns, carrier->band)) return STATUS_OK;
    TRY(writer->write(writer, rows, data, size, &carrier->error));
    if (!writer->any_order) turns_pass(&sweep->turns);
    return end_lap(carrier, &carrier->timings.write);
}

static Status merge_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    int index = sweep->pass->end - 1;
    Stage *stage = &sweep->pass->plan->stages[index];
    pthread_mutex_lock(&sweep->result_lock);
    stage->op->merge(stage, carrier->data, carrier->rows[index]);
    pthread_mutex_unlock(&sweep->result_lock);
    return end_lap(carrier, &carrier->timings.stages[index]);
}

static Status carry_bands(Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    TRY(worker_open(carrier->worker, carrier->backend, &carrier->error));
    for (;;) {
        TRY(fetch_band(carrier));
        if (carrier->band >= carrier->sweep->banding.count) return STATUS_OK;
        TRY(upload_band(carrier));
        for (int i = pass->first; i < pass->end; i++)
            TRY(run_stage(carrier, i));
        TRY(download_band(carrier));
        if (pass->writer)
            TRY(write_band(carrier));
        else if (!pass->stored_out)
            TRY(merge_band(carrier));
    }
}

static void add_share(Timings *sum, const Timings *part, int workers) {
    sum->set_up += part->set_up / workers;
    sum->read += part->read / workers;
    sum->upload += part->upload / workers;
    sum->download += part->download / workers;
    sum->write += part->write / workers;
    for (int i = 0; i < MAX_STAGES; i++)
        sum->stages[i] += part->stages[i] / workers;
}

static void work(void *context, int index) {
    Sweep *sweep = context;
    Executor *executor = sweep->executor;
    Carrier carrier = {.sweep = sweep,
                       .backend = executor->backend,
                       .worker = &executor->workers[index],
                       .lap_start = clock_ms()};
    Status status = carry_bands(&carrier);
    if (status != STATUS_OK) turns_fail(&sweep->turns, carrier.band, status, &carrier.error);
    pthread_mutex_lock(&sweep->result_lock);
    add_share(&executor->timings, &carrier.timings, sweep->banding.workers);
    pthread_mutex_unlock(&sweep->result_lock);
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
    double start = clock_ms();
    if (reads && reads_backwards(sweep)) TRY(feed_allow_any_order(&sweep->feed, error));
    sweep->executor->timings.read += clock_ms() - start;
    pool_run(sweep->banding.workers, work, sweep);
    TRY(turns_status(&sweep->turns, error));
    return reads ? feed_drain(&sweep->feed, error) : STATUS_OK;
}

Status pass_run(const Pass *pass, Executor *executor, Error *error) {
    Sweep sweep = {.pass = pass,
                   .executor = executor,
                   .banding = choose_banding(pass, executor),
                   .feed = feed_open(pass->reader),
                   .feed_lock = PTHREAD_MUTEX_INITIALIZER,
                   .result_lock = PTHREAD_MUTEX_INITIALIZER};
    turns_open(&sweep.turns);
    Status status = run_sweep(&sweep, error);
    turns_close(&sweep.turns);
    feed_close(&sweep.feed);
    return status;
}
