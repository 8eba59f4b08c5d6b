#include "cli/bench/rig.h"

#include <stdlib.h>

#include "ops/engine/operand.h"
#include "ops/engine/whole.h"

enum { COPY_RUNS = 9 };

Status rig_open(Rig *rig, const Backend *backend, int threads, Error *error) {
    Buffer empty = {.memory = backend->memory};
    *rig =
        (Rig){.executor = {.backend = backend, .threads = threads}, .in = empty, .out = empty, .table = empty};
    return worker_open(&rig->worker, backend, error);
}

void rig_close(Rig *rig) {
    buffer_free(&rig->in);
    buffer_free(&rig->out);
    buffer_free(&rig->table);
    worker_close(&rig->worker, rig->executor.backend);
    executor_close(&rig->executor);
}

static Status copy(Rig *rig, void *to, const void *from, int64_t size, Error *error) {
    if (size > 0) TRY(rig->executor.backend->copy(rig->worker.stream, to, from, size, error));
    return rig->executor.backend->wait(rig->worker.stream, error);
}

Status rig_prepare(Rig *rig, Plan *plan, Error *error) {
    if (plan->count != 1) return FAIL(error, "only a chain of one stage can be timed");
    const Stage *stage = &plan->stages[0];
    rig->plan = plan;
    rig->band = whole_band(stage, &rig->worker, rig->executor.threads);
    if (rig->executor.backend->staging && stage->op->kind != OP_SOURCE)
        TRY(buffer_reserve(&rig->in, image_bytes(&stage->in), error));
    if (stage->table) TRY(buffer_reserve(&rig->table, stage->table_bytes, error));
    TRY(buffer_reserve(&rig->out, rig_result_bytes(rig), error));
    rig->band.out = rig->out.data;
    rig->band.table = rig->table.data;
    if (stage->operand)
        TRY(operand_upload(stage->operand, rig->executor.backend, rig->worker.stream, &rig->band.operand,
                           error));
    return copy(rig, rig->table.data, stage->table, stage->table_bytes, error);
}

Status rig_upload(Rig *rig, const uint8_t *pixels, Error *error) {
    const Stage *stage = rig->band.stage;
    if (stage->op->kind == OP_SOURCE) return STATUS_OK;
    rig->band.in = rig->executor.backend->staging ? rig->in.data : pixels;
    return rig->band.in == pixels ? STATUS_OK : copy(rig, rig->in.data, pixels, image_bytes(&stage->in), error);
}

Status rig_run(void *context, Error *error) {
    Rig *rig = context;
    const Backend *backend = rig->executor.backend;
    OpKind kind = rig->band.stage->op->kind;
    if (!backend->staging && (kind == OP_ROWS || kind == OP_SOURCE))
        return executor_run_stored(&rig->executor, rig->plan, rig->band.in, rig->band.out, error);
    return whole_start(&rig->band, &rig->worker, backend, error);
}

Status rig_wait(Rig *rig, Error *error) {
    return whole_finish(&rig->plan->stages[0], &rig->worker, rig->executor.backend, error);
}

int64_t rig_result_bytes(const Rig *rig) {
    return stage_out_bytes(rig->band.stage, all_rows(&rig->band.stage->out));
}

Status rig_download(Rig *rig, Buffer *result, Error *error) {
    TRY(buffer_reserve(result, rig_result_bytes(rig), error));
    return copy(rig, result->data, rig->out.data, rig_result_bytes(rig), error);
}

Measurement summarise(double *ms, int runs) {
    qsort(ms, (size_t)runs, sizeof *ms, compare_doubles);
    return (Measurement){ms[runs / 2], ms[0], ms[runs - 1]};
}

Status rig_measure(const Rig *rig, TimedWork work, void *context, int runs, Measurement *result, Error *error) {
    double ms[MAX_RUNS];
    runs = (int)clamp64(runs, 1, MAX_RUNS);
    for (int i = 0; i < runs; i++)
        TRY(rig->executor.backend->time_cold(rig->worker.stream, work, context, &ms[i], error));
    *result = summarise(ms, runs);
    return STATUS_OK;
}

typedef struct {
    Rig *rig;
    int64_t size;
} Copy;

static Status copy_within(void *context, Error *error) {
    const Copy *job = context;
    const Rig *rig = job->rig;
    return rig->executor.backend->copy(rig->worker.stream, rig->out.data, rig->in.data, job->size, error);
}

Status rig_copy_rate(Rig *rig, int64_t size, double *bytes_per_second, Error *error) {
    TRY(buffer_reserve(&rig->in, size, error));
    TRY(buffer_reserve(&rig->out, size, error));
    Measurement time;
    Copy job = {rig, size};
    TRY(copy_within(&job, error));
    TRY(rig_measure(rig, copy_within, &job, COPY_RUNS, &time, error));
    *bytes_per_second = 2e3 * (double)size / time.median;
    return STATUS_OK;
}
