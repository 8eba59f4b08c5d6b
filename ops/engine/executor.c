/* Cuts a plan into passes, at each stage that must see all of its input. */
#include "ops/engine/executor.h"

#include <stdlib.h>

#include "ops/core/clock.h"
#include "ops/engine/pass.h"
#include "ops/engine/whole.h"

static Status take_room(Executor *executor, const Shape *shape, uint8_t **room, Error *error) {
    Buffer *buffer = &executor->stored[executor->stored_turn ^= 1];
    buffer->memory = executor->backend->memory;
    TRY(buffer_reserve(buffer, image_bytes(shape), error));
    *room = buffer->data;
    return STATUS_OK;
}

static Status begin_run(Executor *executor, Error *error) {
    executor->timings = (Timings){0};
    if (!executor->workers) executor->workers = calloc((size_t)executor->threads, sizeof(Worker));
    if (!executor->workers) return FAIL_MEMORY(error);
    return worker_open(&executor->workers[0], executor->backend, error);
}

static Status upload_tables(Executor *executor, const Pass *pass, Error *error) {
    const Backend *backend = executor->backend;
    if (!backend->staging) return STATUS_OK;
    void *stream = executor->workers[0].stream;
    for (int i = pass->first; i < pass->end; i++) {
        const Stage *stage = &pass->plan->stages[i];
        if (!stage->table) continue;
        Buffer *table = &executor->tables[i];
        table->memory = backend->memory;
        TRY(buffer_reserve(table, stage->table_bytes, error));
        TRY(backend->copy(stream, table->data, stage->table, stage->table_bytes, error));
    }
    return backend->wait(stream, error);
}

static Status run_pass(Executor *executor, const Pass *pass, Error *error) {
    double start = clock_ms();
    TRY(upload_tables(executor, pass, error));
    executor->timings.upload += clock_ms() - start;
    if (pass->writer) TRY(pass->writer->begin(pass->writer, &pass->plan->shape, error));
    TRY(pass_run(pass, executor, error));
    start = clock_ms();
    if (pass->writer && pass->writer->end) TRY(pass->writer->end(pass->writer, error));
    executor->timings.write += clock_ms() - start;
    return STATUS_OK;
}

/* Runs the pass up to stage `cut`, and leaves in its place one that starts there, from a stored image. */
static Status store_input_of(Executor *executor, Pass *pass, int cut, Error *error) {
    if (pass->stored_in && pass->first == cut) return STATUS_OK;
    pass->end = cut;
    TRY(take_room(executor, shape_before(pass->plan, cut), &pass->stored_out, error));
    TRY(run_pass(executor, pass, error));
    *pass = (Pass){.plan = pass->plan, .first = cut, .stored_in = pass->stored_out};
    return STATUS_OK;
}

static Status run_whole_stage(Executor *executor, Pass *pass, Error *error) {
    Plan *plan = pass->plan;
    Stage *stage = &plan->stages[pass->first];
    Worker *worker = &executor->workers[0];
    double start = clock_ms();
    Band band = whole_band(stage, worker, executor->threads);
    band.in = pass->stored_in;
    TRY(take_room(executor, &stage->out, &band.out, error));
    TRY(whole_start(&band, worker, executor->backend, error));
    TRY(whole_finish(stage, worker, executor->backend, error));
    plan_follow_length(plan, pass->first);
    executor->timings.stages[pass->first] += clock_ms() - start;
    *pass = (Pass){.plan = plan, .first = pass->first + 1, .stored_in = band.out};
    return STATUS_OK;
}

static Status run_survey(Executor *executor, const Pass *pass, Error *error) {
    Stage *stage = &pass->plan->stages[pass->first];
    Timings timings = executor->timings;
    double start = clock_ms();
    Plan survey = {.shape = stage->in, .max_pixels = pass->plan->max_pixels};
    Status status = plan_add(&survey, (Step){stage->op->survey, NULL}, false, error);
    if (status == STATUS_OK)
        status = run_pass(executor, &(Pass){.plan = &survey, .end = 1, .stored_in = pass->stored_in}, error);
    if (status == STATUS_OK) status = stage->op->learn(stage, &survey.stages[0], error);
    plan_free(&survey);
    executor->timings = timings;
    executor->timings.stages[pass->first] += clock_ms() - start;
    TRY(status);
    return plan_fuse(pass->plan, pass->first, error);
}

static Status hand_over_stored(Executor *executor, Pass *pass, RowWriter *writer, Error *error) {
    TRY(writer->begin(writer, &pass->plan->shape, error));
    TRY(store_input_of(executor, pass, pass->plan->count, error));
    double start = clock_ms();
    TRY(writer->write_stored(writer, pass->stored_in, error));
    executor->timings.write += clock_ms() - start;
    return STATUS_OK;
}

static Status run_passes(Executor *executor, Pass pass, RowWriter *writer, Error *error) {
    Plan *plan = pass.plan;
    for (int cut = 0; cut < plan->count; cut++) {
        const Stage *stage = &plan->stages[cut];
        if (!stage_stores_input(stage)) continue;
        TRY(store_input_of(executor, &pass, cut, error));
        if (stage->op->survey) TRY(run_survey(executor, &pass, error));
        if (stage->op->kind == OP_WHOLE) TRY(run_whole_stage(executor, &pass, error));
    }
    if (writer && writer->write_stored) return hand_over_stored(executor, &pass, writer, error);
    pass.end = plan->count;
    pass.writer = writer;
    bool has_result = writer || plan->stages[plan->count - 1].op->merge;
    return has_result ? run_pass(executor, &pass, error) : STATUS_OK;
}

Status executor_run(Executor *executor, Plan *plan, RowReader *reader, RowWriter *writer, Error *error) {
    TRY(begin_run(executor, error));
    executor->stored_turn = 0;
    const uint8_t *stored = reader ? reader->stored : NULL;
    return run_passes(executor, (Pass){.plan = plan, .reader = stored ? NULL : reader, .stored_in = stored},
                      writer, error);
}

Status executor_run_stored(Executor *executor, Plan *plan, const uint8_t *in, uint8_t *out, Error *error) {
    TRY(begin_run(executor, error));
    return run_pass(executor, &(Pass){.plan = plan, .end = plan->count, .stored_in = in, .stored_out = out},
                    error);
}

void executor_close(Executor *executor) {
    for (int i = 0; executor->workers && i < executor->threads; i++)
        worker_close(&executor->workers[i], executor->backend);
    free(executor->workers);
    executor->workers = NULL;
    for (int i = 0; i < MAX_STAGES; i++)
        buffer_free(&executor->tables[i]);
    buffer_free(&executor->stored[0]);
    buffer_free(&executor->stored[1]);
}
