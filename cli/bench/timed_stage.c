#include "cli/bench/timed_stage.h"

#include <stdlib.h>

#include "ops/engine/operand.h"
#include "ops/engine/whole.h"

enum { COPY_RUNS = 9 };

Status timed_stage_open(TimedStage *timed, const Backend *backend, int threads, Error *error) {
    Buffer empty = {.memory = backend->memory};
    *timed = (TimedStage){
        .executor = {.backend = backend, .threads = threads}, .in = empty, .out = empty, .table = empty};
    return worker_open(&timed->worker, backend, error);
}

void timed_stage_close(TimedStage *timed) {
    buffer_free(&timed->in);
    buffer_free(&timed->out);
    buffer_free(&timed->table);
    worker_close(&timed->worker, timed->executor.backend);
    executor_close(&timed->executor);
}

static Status copy(TimedStage *timed, void *to, const void *from, int64_t size, Error *error) {
    if (size > 0) TRY(timed->executor.backend->copy(timed->worker.stream, to, from, size, error));
    return timed->executor.backend->wait(timed->worker.stream, error);
}

Status timed_stage_prepare(TimedStage *timed, Plan *plan, Error *error) {
    if (plan->count != 1) return FAIL(error, "only a chain of one stage can be timed");
    const Stage *stage = &plan->stages[0];
    timed->plan = plan;
    timed->band = whole_band(stage, &timed->worker, timed->executor.threads);
    if (timed->executor.backend->staging && stage->op->kind != OP_SOURCE)
        TRY(buffer_reserve(&timed->in, image_bytes(&stage->in), error));
    if (stage->table) TRY(buffer_reserve(&timed->table, stage->table_bytes, error));
    TRY(buffer_reserve(&timed->out, timed_stage_result_bytes(timed), error));
    timed->band.out = timed->out.data;
    timed->band.table = timed->table.data;
    if (stage->operand)
        TRY(operand_upload(stage->operand, timed->executor.backend, timed->worker.stream, &timed->band.operand,
                           error));
    return copy(timed, timed->table.data, stage->table, stage->table_bytes, error);
}

Status timed_stage_upload(TimedStage *timed, const uint8_t *pixels, Error *error) {
    const Stage *stage = timed->band.stage;
    if (stage->op->kind == OP_SOURCE) return STATUS_OK;
    timed->band.in = timed->executor.backend->staging ? timed->in.data : pixels;
    return timed->band.in == pixels ? STATUS_OK
                                    : copy(timed, timed->in.data, pixels, image_bytes(&stage->in), error);
}

Status timed_stage_run(void *context, Error *error) {
    TimedStage *timed = context;
    const Backend *backend = timed->executor.backend;
    OpKind kind = timed->band.stage->op->kind;
    if (!backend->staging && (kind == OP_ROWS || kind == OP_SOURCE))
        return executor_run_stored(&timed->executor, timed->plan, timed->band.in, timed->band.out, error);
    return whole_start(&timed->band, &timed->worker, backend, error);
}

Status timed_stage_wait(TimedStage *timed, Error *error) {
    return whole_finish(&timed->plan->stages[0], &timed->worker, timed->executor.backend, error);
}

int64_t timed_stage_result_bytes(const TimedStage *timed) {
    return stage_out_bytes(timed->band.stage, all_rows(&timed->band.stage->out));
}

Status timed_stage_download(TimedStage *timed, Buffer *result, Error *error) {
    TRY(buffer_reserve(result, timed_stage_result_bytes(timed), error));
    return copy(timed, result->data, timed->out.data, timed_stage_result_bytes(timed), error);
}

Measurement summarise(double *ms, int runs) {
    qsort(ms, (size_t)runs, sizeof *ms, compare_doubles);
    return (Measurement){ms[runs / 2], ms[0], ms[runs - 1]};
}

Status timed_stage_measure(const TimedStage *timed, TimedWork work, void *context, int runs,
                           Measurement *result, Error *error) {
    double ms[MAX_RUNS];
    runs = (int)clamp64(runs, 1, MAX_RUNS);
    for (int i = 0; i < runs; i++)
        TRY(timed->executor.backend->time_cold(timed->worker.stream, work, context, &ms[i], error));
    *result = summarise(ms, runs);
    return STATUS_OK;
}

typedef struct {
    TimedStage *timed;
    int64_t size;
} Copy;

static Status copy_within(void *context, Error *error) {
    const Copy *job = context;
    const TimedStage *timed = job->timed;
    return timed->executor.backend->copy(timed->worker.stream, timed->out.data, timed->in.data, job->size,
                                         error);
}

Status timed_stage_copy_rate(TimedStage *timed, int64_t size, double *bytes_per_second, Error *error) {
    TRY(buffer_reserve(&timed->in, size, error));
    TRY(buffer_reserve(&timed->out, size, error));
    Measurement time;
    Copy job = {timed, size};
    TRY(copy_within(&job, error));
    TRY(timed_stage_measure(timed, copy_within, &job, COPY_RUNS, &time, error));
    *bytes_per_second = 2e3 * (double)size / time.median;
    return STATUS_OK;
}
