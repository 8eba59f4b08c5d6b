/* Cuts a plan into passes, at each stage that must see all of its input. */
#include "ops/core/executor.h"

#include <stdlib.h>

#include "ops/core/clock.h"
#include "ops/core/pass.h"

static Status open_workers(Executor *executor, Error *error) {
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

static int next_cut(const Plan *plan, int from) {
    while (from < plan->count && !plan->stages[from].needs_whole_input)
        from++;
    return from;
}

static Status run_passes(Executor *executor, Pass pass, Buffer stored[2], Error *error) {
    Plan *plan = pass.plan;
    RowWriter *writer = pass.writer;
    pass.writer = NULL;
    for (int cut = next_cut(plan, 0), turn = 0; cut < plan->count; cut = next_cut(plan, cut + 1), turn ^= 1) {
        TRY(buffer_reserve(&stored[turn], image_bytes(&plan->stages[cut].in), error));
        pass.end = cut;
        pass.stored_out = stored[turn].data;
        TRY(run_pass(executor, &pass, error));
        pass = (Pass){.plan = plan, .first = cut, .stored_in = stored[turn].data};
    }
    pass.end = plan->count;
    pass.writer = writer;
    return run_pass(executor, &pass, error);
}

Status executor_run(Executor *executor, Plan *plan, RowReader *reader, RowWriter *writer, Error *error) {
    executor->timings = (Timings){0};
    TRY(open_workers(executor, error));
    const Memory *memory = executor->backend->memory;
    Buffer stored[2] = {{.memory = memory}, {.memory = memory}};
    Status status =
        run_passes(executor, (Pass){.plan = plan, .reader = reader, .writer = writer}, stored, error);
    buffer_free(&stored[0]);
    buffer_free(&stored[1]);
    return status;
}

void executor_close(Executor *executor) {
    for (int i = 0; executor->workers && i < executor->threads; i++)
        worker_close(&executor->workers[i], executor->backend);
    free(executor->workers);
    executor->workers = NULL;
    for (int i = 0; i < MAX_STAGES; i++)
        buffer_free(&executor->tables[i]);
}
