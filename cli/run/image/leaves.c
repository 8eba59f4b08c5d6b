#include "cli/run/image/leaves.h"

#include <stdlib.h>

#include "cli/run/image/execution.h"
#include "formats/core/result_metadata.h"
#include "ops/color/conform.h"
#include "ops/color/profile.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

/* A frame of a stream does its work before it waits for those ahead of it, unless it is too large to hold. */
static Status wait_for_frames_ahead(Branch *branch, Error *error) {
    Image *image = branch->image;
    if (!image->turn.turns) return STATUS_OK;
    if (image_bytes(&branch->plan.shape) <= LARGEST_HELD_FRAME) TRY(branch_settle(branch, error));
    timeline_enter(image->lane->run->timeline, PHASE_IDLE);
    return wait_for_turn(image->turn, error);
}

/* Starts the branch, and takes it as far as it can go without touching what the job's frames share. */
static Status approach_leaf(Branch *branch, const WriteFormat *format, Error *error) {
    TRY(branch_start(branch, format, error));
    TRY(executor_learn_shape(branch->executor, &branch->plan, branch->reader, error));
    return wait_for_frames_ahead(branch, error);
}

static Status plan_for_format(Plan *plan, const Node *node, const WriteFormat *format, Error *error) {
    plan->background = node->background;
    if (format->is_srgb || strips_profile(&node->target.options)) TRY(plan_add(plan, (Step){&untag_op}, error));
    FitShape fit = format_fit(format, &node->target.options);
    return fit ? plan_add(plan, (Step){&conform_op, &fit}, error) : STATUS_OK;
}

static Status find_destination(Job *job, int node, const WriteFormat *format, Destination **found,
                               Error *error) {
    Destination **destination = &job->nodes[node].destination;
    if (!*destination) {
        Run *run = job->lane->run;
        *destination = malloc(sizeof **destination);
        if (!*destination) return FAIL_MEMORY(error);
        **destination = (Destination){&node_at(job, node)->target,
                                      run->settings,
                                      run->observer,
                                      job->input,
                                      &run->claims,
                                      node,
                                      format,
                                      node_at(job, job->root)->reading.pages.first};
    }
    *found = *destination;
    return STATUS_OK;
}

/* A job can start again elsewhere only while nothing has reached a pipe. A server may die at any time. A card
 * of the command's own that has no memory to give fails at the first band, so there only the header waits. */
static int64_t bytes_to_hold_back(const Branch *branch) {
    enum { HEADER_BYTES = 4096 };
    const Backend *backend = branch->executor->backend;
    if (backend == &branch->image->lane->run->device->server) return INT64_MAX;
    return backend->staging ? HEADER_BYTES : 0;
}

Status end_in_file(Branch *branch, int node, Error *error) {
    Job *job = branch->image->job;
    const Run *run = job->lane->run;
    const WriteFormat *format = NULL;
    TRY(result_format(&node_at(job, node)->target, job->input, job->format_name, &format, error));
    TRY(plan_for_format(&branch->plan, node_at(job, node), format, error));
    TRY(approach_leaf(branch, format, error));

    timeline_enter(run->timeline, PHASE_WRITE);
    Destination *destination = NULL;
    TRY(find_destination(job, node, format, &destination, error));
    TRY(destination_begin_image(destination, &branch->plan.shape, &branch->plan.metadata, error));
    if (!destination->encoder) return STATUS_OK;
    destination->output.held_until = bytes_to_hold_back(branch);
    TRY(branch_encode(branch, destination->encoder, error));
    timeline_enter(run->timeline, PHASE_WRITE);
    job->has_shown_results |= !destination->output.seekable || name_needs_image(destination->target);
    return destination_end_image(destination, error);
}

Status end_in_operand(Branch *branch, int node, Error *error) {
    Job *job = branch->image->job;
    const Plan *plan = &branch->plan;
    TRY(approach_leaf(branch, NULL, error));
    TRY(check_samples(node_at(job, node_at(job, node)->for_op)->step.op, &plan->shape, error));
    Operand **kept = &job->nodes[node].kept;
    if (!*kept) *kept = operand_new();
    if (!*kept) return FAIL_MEMORY(error);
    Buffer room = {&host_memory, .capacity = round_up(image_bytes(&plan->shape), 16)};
    TRY(operand_add(*kept, &plan->shape, &plan->metadata, job->input.path, &room.data, error));
    MemoryWriter writer = memory_writer(&room);
    TRY(executor_run(branch->executor, &branch->plan, branch->reader, &writer.rows, error));
    return condense_kept(job, node, *kept, error);
}

/* A job that is writing files goes on after an image has failed, or they would lack its later images. */
static Status judge(Job *job, const Stage *stage, Error *error) {
    if (!stage->op->judge || job->has_verdict || stage->op->judge(stage, error) == STATUS_OK) return STATUS_OK;
    for (int node = 0; node < job->lane->run->recipe->count; node++)
        job->has_verdict |= job->nodes[node].destination != NULL;
    job->verdict = *error;
    return job->has_verdict ? STATUS_OK : STATUS_FAILED;
}

Status end_in_report(Branch *branch, const Op *op, Error *error) {
    Job *job = branch->image->job;
    const Run *run = job->lane->run;
    Plan *plan = &branch->plan;
    /* A report that merges nothing needs only the shape. */
    if (op->merge || !plan_knows_shape(plan)) {
        TRY(branch_start(branch, NULL, error));
        TRY(executor_run(branch->executor, plan, branch->reader, NULL, error));
    } else {
        TRY(device_check(run->device, error));
    }
    timeline_enter(run->timeline, PHASE_IDLE);
    budget_release(job->budget, &job->budget_held);
    TRY(wait_for_turn(job->turn, error));
    timeline_enter(run->timeline, PHASE_WRITE);
    const Stage *last = &plan->stages[plan->count - 1];
    Report report = {last,           &plan->metadata, job->input.path, job->format_name, branch->image->page,
                     job->page_count};
    job->has_shown_results = true;
    TRY(run->observer->report(run->observer, &report, error));
    return judge(job, last, error);
}
