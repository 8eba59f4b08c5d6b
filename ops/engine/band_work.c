#include "ops/engine/band_work.h"

Status enter_phase(BandTask *task, int phase) {
    Timeline *timeline = task->running->executor->timeline;
    if (timeline) TRY(task->backend->wait(task->worker->stream, &task->error));
    timeline_enter(timeline, phase);
    return STATUS_OK;
}

static Status enter_stage_phase(BandTask *task, int index) {
    const RunningPass *running = task->running;
    return enter_phase(task, timeline_stage_phase(running->executor->timeline, running->pass->plan, index));
}

Status reserve_for_band(BandTask *task, Buffer *buffer, int64_t size) {
    if (size > buffer->capacity) TRY(enter_phase(task, PHASE_START_UP));
    return buffer_reserve(buffer, size, &task->error);
}

int64_t band_input_bytes(const BandTask *task) {
    const Pass *pass = task->running->pass;
    return rows_bytes(shape_before(pass->plan, pass->first), task->rows[pass->first]);
}

int64_t band_result_bytes(const BandTask *task) {
    const Pass *pass = task->running->pass;
    if (pass->first == pass->end) return band_input_bytes(task);
    return stage_out_bytes(&pass->plan->stages[pass->end - 1], task->rows[pass->end]);
}

Status take_work_buffer(BandTask *task, int64_t size, uint8_t **data) {
    Buffer *buffer = &task->worker->work[task->free_work];
    task->free_work ^= 1;
    TRY(reserve_for_band(task, buffer, size));
    *data = buffer->data;
    return STATUS_OK;
}

static Status upload(BandTask *task) {
    const Pass *pass = task->running->pass;
    bool unaligned = (uintptr_t)task->data % 16 != 0;
    if (!task->backend->staging || pass->first == pass->end || !(pass->reader || unaligned)) return STATUS_OK;
    uint8_t *pixels = NULL;
    TRY(take_work_buffer(task, band_input_bytes(task), &pixels));
    TRY(enter_phase(task, PHASE_UPLOAD));
    TRY(task->backend->copy(task->worker->stream, pixels, task->data, band_input_bytes(task), &task->error));
    task->data = pixels;
    return STATUS_OK;
}

static uint8_t *stored_place(const BandTask *task) {
    const Pass *pass = task->running->pass;
    return pass->stored_out + task->rows[pass->end].first * row_bytes(shape_before(pass->plan, pass->end));
}

static Status run_stage(BandTask *task, int index) {
    const Pass *pass = task->running->pass;
    const Backend *backend = task->backend;
    const Stage *stage = &pass->plan->stages[index];
    Band band = {.stage = stage,
                 .in = task->data,
                 .in_rows = task->rows[index],
                 .out_rows = task->rows[index + 1],
                 .table = table_on_device(task->running->executor, pass->plan, index),
                 .operand = task->running->executor->operands[index],
                 .scratch = &task->worker->scratch,
                 .stream = task->worker->stream,
                 .threads = task->running->executor->threads};
    /* A kernel's last pack could spill into another worker's rows, so it writes in place only a whole image. */
    bool is_whole = row_count(band.out_rows) == stage->out.height;
    if (index == pass->end - 1 && pass->stored_out && (is_whole || !backend->staging))
        band.out = stored_place(task);
    else
        TRY(take_work_buffer(task, stage_out_bytes(stage, band.out_rows), &band.out));
    TRY(enter_stage_phase(task, index));
    task->data = band.out;
    return backend->run(backend, &band, &task->error);
}

static Status download(BandTask *task, uint8_t *host_place) {
    const Pass *pass = task->running->pass;
    const Backend *backend = task->backend;
    if (!backend->staging && !pass->stored_out) return STATUS_OK;
    uint8_t *target = pass->stored_out ? stored_place(task) : host_place;
    if (backend->staging && target != task->data && (pass->reader || !pass->stored_out))
        TRY(enter_phase(task, pass->stored_out ? PHASE_UPLOAD : PHASE_DOWNLOAD));
    if (target != task->data)
        TRY(backend->copy(task->worker->stream, target, task->data, band_result_bytes(task), &task->error));
    task->data = target;
    return backend->wait(task->worker->stream, &task->error);
}

static Status merge(BandTask *task) {
    RunningPass *running = task->running;
    int index = running->pass->end - 1;
    Stage *stage = &running->pass->plan->stages[index];
    TRY(enter_stage_phase(task, index));
    pthread_mutex_lock(&running->result_lock);
    stage->op->merge(stage, task->data, task->rows[index]);
    pthread_mutex_unlock(&running->result_lock);
    return STATUS_OK;
}

static Status run_stages(BandTask *task, uint8_t *host_place) {
    const Pass *pass = task->running->pass;
    TRY(upload(task));
    for (int i = pass->first; i < pass->end; i++)
        TRY(run_stage(task, i));
    TRY(download(task, host_place));
    return pass->writer || pass->stored_out ? STATUS_OK : merge(task);
}

static Status work_on_rows(BandTask *task, uint8_t *host_place) {
    Status status = run_stages(task, host_place);
    /* What was queued before the card filled up still uses buffers that the next try will free. */
    Error ignored;
    if (status != STATUS_OK && task->error.fault == FAULT_CARD_FULL)
        task->backend->wait(task->worker->stream, &ignored);
    return status;
}

/* Gives back every worker's memory on the card and halves the pieces. False if they cannot shrink. */
static bool make_room(RunningPass *running) {
    const Pass *pass = running->pass;
    for (int i = 0; i < running->executor->threads; i++)
        worker_trim(&running->executor->workers[i]);
    int64_t rows = running->piece_rows, multiple = max64(pass->plan->stages[pass->end - 1].row_multiple, 1);
    int64_t band_rows = min64(running->banding.rows, shape_before(pass->plan, pass->end)->height);
    running->piece_rows = rows == 0 ? band_rows : round_up(ceil_div(rows, 2), multiple);
    return rows == 0 || running->piece_rows < rows;
}

/* The band's input stays where it is, and its result gathers in the worker's spill buffer. */
static Status work_in_pieces(BandTask *task, const uint8_t *input) {
    RunningPass *running = task->running;
    const Pass *pass = running->pass;
    RowRange in = task->rows[pass->first], out = task->rows[pass->end];
    int64_t out_stride = pass->writer ? row_bytes(shape_before(pass->plan, pass->end)) : 0;
    Buffer *spill = &task->worker->spill;
    TRY(buffer_reserve(spill, band_result_bytes(task), &task->error));
    if (running->piece_rows == 0) make_room(running);
    for (int64_t next = out.first; next < out.end;) {
        RowRange piece = {next, min64(next + running->piece_rows, out.end)};
        trace_rows(pass, piece, task->rows);
        int64_t skipped =
            (task->rows[pass->first].first - in.first) * row_bytes(shape_before(pass->plan, pass->first));
        task->data = input ? input + skipped : NULL;
        task->free_work = 0;
        Status status = work_on_rows(task, spill->data + (next - out.first) * out_stride);
        if (status == STATUS_OK)
            next = piece.end;
        else if (task->error.fault != FAULT_CARD_FULL || !make_room(running))
            return status;
    }
    worker_trim(task->worker);
    trace_rows(pass, out, task->rows);
    task->data = spill->data;
    return STATUS_OK;
}

Status work_on_band(BandTask *task) {
    RunningPass *running = task->running;
    Buffer *staging = &task->worker->staging;
    if (!task->backend->staging) return work_on_rows(task, NULL);
    if (!running->pass->stored_out) TRY(reserve_for_band(task, staging, band_result_bytes(task)));
    const uint8_t *input = task->data;
    Status status = STATUS_OK;
    if (running->piece_rows == 0) {
        pthread_rwlock_rdlock(&running->device_lock);
        status = work_on_rows(task, staging->data);
        pthread_rwlock_unlock(&running->device_lock);
        if (status == STATUS_OK || task->error.fault != FAULT_CARD_FULL) return status;
    }
    pthread_rwlock_wrlock(&running->device_lock);
    status = work_in_pieces(task, input);
    pthread_rwlock_unlock(&running->device_lock);
    return status;
}
