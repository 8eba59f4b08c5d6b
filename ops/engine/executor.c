#include "ops/engine/executor.h"

#include <stdlib.h>

#include "ops/engine/operand.h"
#include "ops/engine/pass_run.h"
#include "ops/engine/planner.h"
#include "ops/engine/whole.h"

/* Gives room for a whole image, in the one of the two stored buffers that does not hold the last. */
static Status take_room(Executor *executor, const Shape *shape, uint8_t **room, Error *error) {
    Buffer *buffer = &executor->stored[executor->last_stored ^= 1];
    buffer->memory = executor->backend->memory;
    timeline_enter(executor->timeline, PHASE_START_UP);
    TRY(buffer_reserve(buffer, image_bytes(shape), error));
    *room = buffer->data;
    return STATUS_OK;
}

static Status begin_run(Executor *executor, Error *error) {
    timeline_enter(executor->timeline, PHASE_START_UP);
    if (!executor->workers) executor->workers = calloc((size_t)executor->threads, sizeof(Worker));
    if (!executor->workers) return FAIL_MEMORY(error);
    return worker_open(&executor->workers[0], executor->backend, error);
}

/* Sends the tables and operands of some stages to the device, on the first worker's stream. */
static Status upload_constants(Executor *executor, const Plan *plan, int first, int end, Error *error) {
    const Backend *backend = executor->backend;
    void *stream = executor->workers[0].stream;
    if (backend->staging) timeline_enter(executor->timeline, PHASE_UPLOAD);
    for (int i = first; i < end; i++) {
        const Stage *stage = &plan->stages[i];
        executor->operands[i] = NULL;
        if (stage->operand) TRY(operand_upload(stage->operand, backend, stream, &executor->operands[i], error));
        if (!stage->table || !backend->staging) continue;
        Buffer *table = &executor->tables[i];
        table->memory = backend->memory;
        TRY(buffer_reserve(table, stage->table_bytes, error));
        TRY(backend->copy(stream, table->data, stage->table, stage->table_bytes, error));
    }
    return executor->timeline ? backend->wait(stream, error) : STATUS_OK;
}

static Status run_pass(Executor *executor, const Pass *pass, Error *error) {
    RowWriter *writer = pass->writer;
    if (writer) {
        timeline_enter(executor->timeline, PHASE_WRITE);
        TRY(writer->begin(writer, &pass->plan->shape, error));
    }
    TRY(upload_constants(executor, pass->plan, pass->first, pass->end, error));
    TRY(pass_run(pass, executor, error));
    if (!writer || !writer->end) return STATUS_OK;
    timeline_enter(executor->timeline, PHASE_WRITE);
    return writer->end(writer, error);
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
    Band band = whole_band(stage, worker, executor->threads);
    band.in = pass->stored_in;
    TRY(take_room(executor, &stage->out, &band.out, error));
    TRY(upload_constants(executor, plan, pass->first, pass->first + 1, error));
    band.table = table_on_device(executor, plan, pass->first);
    band.operand = executor->operands[pass->first];
    timeline_enter(executor->timeline, timeline_stage_phase(executor->timeline, plan, pass->first));
    TRY(whole_start(&band, worker, executor->backend, error));
    TRY(whole_finish(stage, worker, executor->backend, error));
    *pass = (Pass){.plan = plan, .first = pass->first + 1, .stored_in = band.out};
    return STATUS_OK;
}

static Status run_survey(Executor *executor, const Pass *pass, Stage *stage, Error *error) {
    Plan survey = {.shape = stage->in, .max_pixels = pass->plan->max_pixels};
    Step step = {stage->op->survey, stage->params};
    Status status =
        step.op->expand ? step.op->expand(&survey, &step, error) : plan_append(&survey, step, error);
    for (int i = 0; i < survey.count; i++)
        survey.stages[i].name = stage->name; /* their time counts as the op's */
    Pass whole = {.plan = &survey, .end = survey.count, .stored_in = pass->stored_in};
    if (status == STATUS_OK) status = run_pass(executor, &whole, error);
    if (status == STATUS_OK) status = stage->op->learn(stage, &survey.stages[survey.count - 1], error);
    plan_free(&survey);
    TRY(status);
    return plan_fuse(pass->plan, pass->first, error);
}

/* Runs every stage that must see all of its input, and leaves in `pass` the stages that follow the last. */
static Status run_to_last_pass(Executor *executor, Pass *pass, Error *error) {
    Plan *plan = pass->plan;
    for (int cut = pass->first; cut < plan->count; cut++) {
        Stage *stage = &plan->stages[cut];
        if (!stage_stores_input(stage)) continue;
        bool was_late = stage->is_late;
        TRY(store_input_of(executor, pass, cut, error));
        if (stage->op->survey) TRY(run_survey(executor, pass, stage, error));
        if (stage->op->kind == OP_WHOLE) TRY(run_whole_stage(executor, pass, error));
        timeline_enter(executor->timeline, PHASE_PLAN);
        if (was_late) TRY(plan_resume(plan, error));
    }
    pass->end = plan->count;
    return STATUS_OK;
}

/* Starts the plan, or takes it up where executor_learn_shape() stopped. */
static Status reach_last_pass(Executor *executor, Plan *plan, RowReader *reader, Pass *pass, Error *error) {
    TRY(begin_run(executor, error));
    *pass = (Pass){.plan = plan, .first = plan->stages_run, .stored_in = plan->stored};
    if (!plan->stored) executor->last_stored = 0;
    if (!plan->stored && (plan->count == 0 || op_has_input(plan->stages[0].op))) {
        pass->stored_in = reader->stored;
        pass->reader = reader->stored ? NULL : reader;
    }
    return run_to_last_pass(executor, pass, error);
}

Status executor_learn_shape(Executor *executor, Plan *plan, RowReader *reader, Error *error) {
    if (plan_knows_shape(plan)) return STATUS_OK;
    Pass pass;
    TRY(reach_last_pass(executor, plan, reader, &pass, error));
    plan->stages_run = pass.first;
    plan->stored = pass.stored_in;
    return STATUS_OK;
}

Status executor_run(Executor *executor, Plan *plan, RowReader *reader, RowWriter *writer, Error *error) {
    Pass pass;
    TRY(reach_last_pass(executor, plan, reader, &pass, error));
    pass.writer = writer;
    bool has_result = writer || plan->stages[plan->count - 1].op->merge;
    return has_result ? run_pass(executor, &pass, error) : STATUS_OK;
}

Status executor_store(Executor *executor, Plan *plan, RowReader *reader, Buffer *result, Error *error) {
    Pass pass;
    TRY(reach_last_pass(executor, plan, reader, &pass, error));
    /* A whole-image op at the plan's end has already stored the result, so the buffers change owners. */
    Buffer *last = &executor->stored[executor->last_stored], spare = *result;
    if (pass.first == pass.end && pass.stored_in && pass.stored_in == last->data) {
        *result = *last;
        *last = spare;
        return STATUS_OK;
    }
    result->memory = executor->backend->memory;
    timeline_enter(executor->timeline, PHASE_START_UP);
    TRY(buffer_reserve(result, image_bytes(&plan->shape), error));
    pass.stored_out = result->data;
    return run_pass(executor, &pass, error);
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
