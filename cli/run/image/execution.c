#include "cli/run/image/execution.h"

#include "ops/engine/planner.h"

static bool is_on_gpu(const Branch *branch) {
    return branch->executor == &branch->image->lane->on_gpu;
}

/* The failures of a codec on the card that leave the work to the library. */
static bool is_declined(Status status, const Error *error) {
    return status == STATUS_FAILED && (error->fault == FAULT_DECLINED || error->fault == FAULT_CARD_FULL);
}

static void read_stored(Branch *branch, const Shape *shape, const Buffer *stored) {
    branch->memory = memory_reader(*shape, stored->data);
    if (stored->memory == branch->executor->backend->memory) branch->memory.rows.stored = stored->data;
    branch->reader = &branch->memory.rows;
}

/* An overlay is decoded by the CPU while the GPU is still starting. */
static bool is_plain_operand(const Job *job) {
    const Node *root = node_at(job, job->root);
    if (!root->reading.path || root->readers != 1) return false;
    return node_at(job, recipe_next_reader(job->lane->run->recipe, job->root, job->root))->kind == NODE_KEEP;
}

/* Returns 0 unless the card can decode the input's format. A pipe's length is guessed from the image's size. */
static int64_t bytes_to_decode(const BranchInput *from) {
    enum { PIXELS_A_BYTE = 3 };
    if (!from->decoder || !from->decoder->format->offer_to_device) return 0;
    int64_t pixels = max64(from->full.width * from->full.height, from->shape.width * from->shape.height);
    return from->decoder->input->seekable ? from->decoder->input->size : ceil_div(pixels, PIXELS_A_BYTE);
}

static Status choose_executor(Branch *branch, const WriteFormat *format, Error *error) {
    const Job *job = branch->image->job;
    Lane *lane = branch->image->lane;
    Run *run = lane->run;
    const BranchInput *from = &branch->from;
    const Backend *backend = &run->device->cpu;
    branch->executor = &lane->on_cpu;
    if (is_plain_operand(job)) return STATUS_OK;
    if (from->stored && from->stored->memory != backend->memory) {
        backend = lane->on_gpu.backend;
    } else if (!job->stays_on_cpu) {
        Workload work = {&branch->plan, bytes_to_decode(from), format && format->offer_to_device};
        timeline_enter(run->timeline, PHASE_START_UP);
        TRY(device_backend(run->device, work, &backend, error));
    }
    if (backend != &run->device->cpu) branch->executor = &lane->on_gpu;
    if (branch->executor->backend != backend) executor_close(branch->executor); /* the server has been lost */
    branch->executor->backend = backend;
    *(is_on_gpu(branch) ? &run->totals->used_gpu : &run->totals->used_cpu) = true;
    return STATUS_OK;
}

static Status store_in(Executor *executor, Plan *plan, RowReader *reader, Buffer *buffer, Error *error) {
    if (buffer->memory != executor->backend->memory) buffer_free(buffer);
    return executor_store(executor, plan, reader, buffer, error);
}

static Status decode_on_card(Branch *branch, Error *error) {
    Lane *lane = branch->image->lane;
    Decoder *decoder = branch->from.decoder;
    DeviceDecoding decoding;
    timeline_enter(lane->run->timeline, PHASE_READ);
    if (!decoder->format->offer_to_device(decoder, &decoding)) {
        lane->run->totals->decoded.by_library++;
        return STATUS_OK;
    }
    Plan plan = {.shape = decoding.bytes->shape, .max_pixels = branch->plan.max_pixels};
    Status status = plan_add(&plan, decoding.step, error);
    if (status == STATUS_OK) status = store_in(branch->executor, &plan, decoding.bytes, &lane->decoded, error);
    plan_free(&plan);
    if (is_declined(status, error)) {
        executor_close(branch->executor);
        lane->run->totals->decoded.by_library++;
        return STATUS_OK;
    }
    TRY(status);
    lane->run->totals->decoded.on_card++;
    read_stored(branch, &branch->from.shape, &lane->decoded);
    return STATUS_OK;
}

static void hold_memory(Branch *branch) {
    Job *job = branch->image->job;
    const BranchInput *from = &branch->from;
    if (!job->budget) return;
    /* A plan may need all of its input at once, and some formats hold the whole result. */
    int64_t bytes = image_bytes(&from->shape) + (from->decoder ? from->decoder->held_bytes : 0) +
                    plan_stored_bytes(&branch->plan) + image_bytes(&branch->plan.shape);
    timeline_enter(job->lane->run->timeline, PHASE_IDLE);
    budget_hold(job->budget, &job->budget_held, bytes);
    job->most_held = max64(job->most_held, bytes);
}

static void tell_rows(void *watcher, int64_t rows, int64_t height) {
    Branch *branch = watcher;
    const Observer *observer = branch->image->lane->run->observer;
    if (branch->rows_made == 0) observer->progress(COUNTING_ROWS, 0, height);
    branch->rows_made += rows;
    observer->progress(COUNTING_ROWS, branch->rows_made, height);
}

Status branch_start(Branch *branch, const WriteFormat *format, Error *error) {
    const BranchInput *from = &branch->from;
    hold_memory(branch);
    TRY(choose_executor(branch, format, error));
    bool shows_rows =
        branch->image->shows_rows && !from->stored && branch->image->lane->run->observer->progress;
    branch->executor->on_source_rows = shows_rows ? tell_rows : NULL;
    branch->executor->watcher = branch;
    if (from->stored) read_stored(branch, &from->shape, from->stored);
    if (!from->decoder) return STATUS_OK;
    branch->reader = &from->decoder->rows;
    return is_on_gpu(branch) && from->decoder->format->offer_to_device ? decode_on_card(branch, error)
                                                                       : STATUS_OK;
}

Status branch_store(Branch *branch, Buffer *buffer, Error *error) {
    return store_in(branch->executor, &branch->plan, branch->reader, buffer, error);
}

Status branch_settle(Branch *branch, Error *error) {
    Plan *plan = &branch->plan;
    if (plan->count == 0 && branch->reader->stored) return STATUS_OK;
    TRY(branch_store(branch, &branch->image->lane->result, error));
    plan_forget_stages(plan);
    read_stored(branch, &plan->shape, &branch->image->lane->result);
    return STATUS_OK;
}

/* The picture stays on the card, so that the library can still have it. */
static Status encode_on_card(Branch *branch, const DeviceEncoding *encoding, bool *is_done, Error *error) {
    TRY(branch_settle(branch, error));
    Plan plan = {.shape = branch->plan.shape, .max_pixels = branch->plan.max_pixels};
    Status status = plan_add(&plan, encoding->step, error);
    if (status == STATUS_OK) status = executor_learn_shape(branch->executor, &plan, branch->reader, error);
    *is_done = !is_declined(status, error);
    if (status == STATUS_OK)
        status = executor_run(branch->executor, &plan, branch->reader, encoding->bytes, error);
    plan_free(&plan);
    if (!*is_done) executor_close(branch->executor);
    return *is_done ? status : STATUS_OK;
}

/* A picture that does not fit on the card streams to the library. */
static bool has_room_for_result(Branch *branch) {
    Buffer *result = &branch->image->lane->result;
    if (branch->plan.count == 0 && branch->reader->stored) return true;
    if (result->memory != branch->executor->backend->memory) buffer_free(result);
    result->memory = branch->executor->backend->memory;
    Error unused;
    return buffer_reserve(result, image_bytes(&branch->plan.shape), &unused) == STATUS_OK;
}

Status branch_encode(Branch *branch, Encoder *encoder, Error *error) {
    if (is_on_gpu(branch) && encoder->format->offer_to_device) {
        CodecCount *count = &branch->image->lane->run->totals->encoded;
        DeviceEncoding encoding;
        bool is_done = false;
        if (encoder->format->offer_to_device(encoder, &branch->plan.shape, &encoding) &&
            has_room_for_result(branch))
            TRY(encode_on_card(branch, &encoding, &is_done, error));
        ++*(is_done ? &count->on_card : &count->by_library);
        if (is_done) return STATUS_OK;
    }
    return executor_run(branch->executor, &branch->plan, branch->reader, &encoder->rows, error);
}
