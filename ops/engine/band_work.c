/* A band's time on the device: upload, stages, download. */
#include "ops/engine/sweep.h"

Status enter_phase(Carrier *carrier, int phase) {
    Timeline *timeline = carrier->sweep->executor->timeline;
    if (timeline) TRY(carrier->backend->wait(carrier->worker->stream, &carrier->error));
    timeline_enter(timeline, phase);
    return STATUS_OK;
}

static Status enter_stage_phase(Carrier *carrier, int index) {
    const Sweep *sweep = carrier->sweep;
    return enter_phase(carrier, timeline_stage_phase(sweep->executor->timeline, sweep->pass->plan, index));
}

Status reserve_for_band(Carrier *carrier, Buffer *buffer, int64_t size) {
    if (size > buffer->capacity) TRY(enter_phase(carrier, PHASE_START_UP));
    return buffer_reserve(buffer, size, &carrier->error);
}

int64_t band_input_bytes(const Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    return rows_bytes(shape_before(pass->plan, pass->first), carrier->rows[pass->first]);
}

int64_t band_result_bytes(const Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    if (pass->first == pass->end) return band_input_bytes(carrier);
    return stage_out_bytes(&pass->plan->stages[pass->end - 1], carrier->rows[pass->end]);
}

Status take_work_buffer(Carrier *carrier, int64_t size, uint8_t **data) {
    Buffer *buffer = &carrier->worker->work[carrier->free_work];
    carrier->free_work ^= 1;
    TRY(reserve_for_band(carrier, buffer, size));
    *data = buffer->data;
    return STATUS_OK;
}

static Status upload(Carrier *carrier) {
    const Pass *pass = carrier->sweep->pass;
    bool unaligned = (uintptr_t)carrier->data % 16 != 0;
    if (!carrier->backend->staging || pass->first == pass->end || !(pass->reader || unaligned))
        return STATUS_OK;
    uint8_t *pixels = NULL;
    TRY(take_work_buffer(carrier, band_input_bytes(carrier), &pixels));
    TRY(enter_phase(carrier, PHASE_UPLOAD));
    TRY(carrier->backend->copy(carrier->worker->stream, pixels, carrier->data, band_input_bytes(carrier),
                               &carrier->error));
    carrier->data = pixels;
    return STATUS_OK;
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
                 .table = table_on_device(carrier->sweep->executor, pass->plan, index),
                 .operand = carrier->sweep->executor->operands[index],
                 .scratch = &carrier->worker->scratch,
                 .stream = carrier->worker->stream,
                 .threads = carrier->sweep->executor->threads};
    /* A kernel's last pack could spill into another worker's rows, so it writes in place only a whole image. */
    bool is_whole = row_count(band.out_rows) == stage->out.height;
    if (index == pass->end - 1 && pass->stored_out && (is_whole || !backend->staging))
        band.out = stored_place(carrier);
    else
        TRY(take_work_buffer(carrier, stage_out_bytes(stage, band.out_rows), &band.out));
    TRY(enter_stage_phase(carrier, index));
    carrier->data = band.out;
    return backend->run(backend, &band, &carrier->error);
}

static Status download(Carrier *carrier, uint8_t *host_place) {
    const Pass *pass = carrier->sweep->pass;
    const Backend *backend = carrier->backend;
    if (!backend->staging && !pass->stored_out) return STATUS_OK;
    uint8_t *target = pass->stored_out ? stored_place(carrier) : host_place;
    if (backend->staging && target != carrier->data && (pass->reader || !pass->stored_out))
        TRY(enter_phase(carrier, pass->stored_out ? PHASE_UPLOAD : PHASE_DOWNLOAD));
    if (target != carrier->data)
        TRY(backend->copy(carrier->worker->stream, target, carrier->data, band_result_bytes(carrier),
                          &carrier->error));
    carrier->data = target;
    return backend->wait(carrier->worker->stream, &carrier->error);
}

static Status merge(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    int index = sweep->pass->end - 1;
    Stage *stage = &sweep->pass->plan->stages[index];
    TRY(enter_stage_phase(carrier, index));
    pthread_mutex_lock(&sweep->result_lock);
    stage->op->merge(stage, carrier->data, carrier->rows[index]);
    pthread_mutex_unlock(&sweep->result_lock);
    return STATUS_OK;
}

static Status work_on_rows(Carrier *carrier, uint8_t *host_place) {
    const Pass *pass = carrier->sweep->pass;
    TRY(upload(carrier));
    for (int i = pass->first; i < pass->end; i++)
        TRY(run_stage(carrier, i));
    TRY(download(carrier, host_place));
    return pass->writer || pass->stored_out ? STATUS_OK : merge(carrier);
}

/* Gives back every worker's memory on the card and halves the pieces. False if they cannot shrink. */
static bool make_room(Sweep *sweep) {
    const Pass *pass = sweep->pass;
    for (int i = 0; i < sweep->executor->threads; i++)
        worker_trim(&sweep->executor->workers[i]);
    int64_t rows = sweep->piece_rows, multiple = max64(pass->plan->stages[pass->end - 1].row_multiple, 1);
    int64_t band_rows = min64(sweep->banding.rows, shape_before(pass->plan, pass->end)->height);
    sweep->piece_rows = rows == 0 ? band_rows : round_up(ceil_div(rows, 2), multiple);
    return rows == 0 || sweep->piece_rows < rows;
}

/* The band's input stays where it is, and its result gathers in the worker's spill buffer. */
static Status work_in_pieces(Carrier *carrier, const uint8_t *input) {
    Sweep *sweep = carrier->sweep;
    const Pass *pass = sweep->pass;
    RowRange in = carrier->rows[pass->first], out = carrier->rows[pass->end];
    int64_t out_stride = pass->writer ? row_bytes(shape_before(pass->plan, pass->end)) : 0;
    Buffer *spill = &carrier->worker->spill;
    TRY(buffer_reserve(spill, band_result_bytes(carrier), &carrier->error));
    if (sweep->piece_rows == 0) make_room(sweep);
    for (int64_t next = out.first; next < out.end;) {
        RowRange piece = {next, min64(next + sweep->piece_rows, out.end)};
        trace_rows(pass, piece, carrier->rows);
        int64_t skipped =
            (carrier->rows[pass->first].first - in.first) * row_bytes(shape_before(pass->plan, pass->first));
        carrier->data = input ? input + skipped : NULL;
        carrier->free_work = 0;
        Status status = work_on_rows(carrier, spill->data + (next - out.first) * out_stride);
        if (status == STATUS_OK)
            next = piece.end;
        else if (carrier->error.fault != FAULT_CARD_FULL || !make_room(sweep))
            return status;
    }
    worker_trim(carrier->worker);
    trace_rows(pass, out, carrier->rows);
    carrier->data = spill->data;
    return STATUS_OK;
}

Status work_on_band(Carrier *carrier) {
    Sweep *sweep = carrier->sweep;
    Buffer *staging = &carrier->worker->staging;
    if (!carrier->backend->staging) return work_on_rows(carrier, NULL);
    if (!sweep->pass->stored_out) TRY(reserve_for_band(carrier, staging, band_result_bytes(carrier)));
    const uint8_t *input = carrier->data;
    Status status = STATUS_OK;
    if (sweep->piece_rows == 0) {
        pthread_rwlock_rdlock(&sweep->device_lock);
        status = work_on_rows(carrier, staging->data);
        pthread_rwlock_unlock(&sweep->device_lock);
        if (status == STATUS_OK || carrier->error.fault != FAULT_CARD_FULL) return status;
    }
    pthread_rwlock_wrlock(&sweep->device_lock);
    status = work_in_pieces(carrier, input);
    pthread_rwlock_unlock(&sweep->device_lock);
    return status;
}
