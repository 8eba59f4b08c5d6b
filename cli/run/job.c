#include "cli/run/job.h"

#include <stdlib.h>
#include <string.h>

#include "cli/run/image/branch.h"
#include "cli/run/lane.h"
#include "cli/run/pages.h"
#include "cli/run/wanted.h"
#include "ops/engine/operand.h"

static bool reads_file(const Job *job) {
    return node_at(job, job->root)->kind == NODE_READ;
}

static Status run_root(Job *job, Error *error) {
    if (reads_file(job)) return run_pages(job, error);
    return run_made_images(&(Image){job, job->lane}, error);
}

static void discard_results(Job *job) {
    for (JobNode *node = job->nodes; node < job->nodes + job->lane->run->recipe->count; node++) {
        if (node->destination) destination_close(node->destination);
        free(node->destination);
        operand_free(node->kept);
        *node = (JobNode){node->is_wanted};
    }
}

/* Goes back to the start of the input, if that can be read again and nothing of the results has got out. */
static bool start_again(Job *job) {
    for (int node = 0; node < job->lane->run->recipe->count; node++) {
        const Output *output = job->nodes[node].destination ? &job->nodes[node].destination->output : NULL;
        if (output && !output->seekable && output->held_until == 0 && output->size > 0) return false;
    }
    if (job->has_shown_results || (reads_file(job) && !input_restart(&job->source))) return false;
    discard_results(job);
    lane_trim(job->lane);
    return true;
}

/* After the server comes a GPU of the command's own, and after any other failure of a GPU, the CPU. */
static Status run_on_any_device(Job *job, Error *error) {
    Device *device = job->lane->run->device;
    for (;;) {
        Status status = run_root(job, error);
        if (status != STATUS_FAILED || error->fault == FAULT_OTHER || job->stays_on_cpu) return status;
        device_give_up(device, error);
        job->stays_on_cpu = error->fault != FAULT_SERVER_LOST;
        if ((job->stays_on_cpu && device->choice == DEVICE_GPU) || !start_again(job)) return status;
    }
}

static Status open_and_run(Job *job, Error *error) {
    if (!reads_file(job)) return run_on_any_device(job, error);
    timeline_enter(job->lane->run->timeline, PHASE_READ);
    Status status = input_open(&job->source, job->input.path, error);
    if (!job->source.seekable && device_may_be_server(job->lane->run->device)) input_keep_start(&job->source);
    if (status == STATUS_OK) status = run_on_any_device(job, error);
    input_close(&job->source);
    return status;
}

static Status hand_over_kept(Job *job, int node, Error *error) {
    Operand **gathered = &job->lane->run->kept[node];
    timeline_enter(job->lane->run->timeline, PHASE_IDLE);
    TRY(wait_for_turn(job->turn, error));
    if (!*gathered) *gathered = operand_new();
    if (!*gathered) return FAIL_MEMORY(error);
    (*gathered)->keeps_descriptions =
        node_at(job, node_at(job, node)->for_op)->step.operand->keeps_descriptions;
    TRY(operand_take(*gathered, job->nodes[node].kept, error));
    return condense_kept(job, node, *gathered, error);
}

static Status commit_results(Job *job, Error *error) {
    for (int node = job->root; node < job->lane->run->recipe->count; node++) {
        timeline_enter(job->lane->run->timeline, PHASE_WRITE);
        if (job->nodes[node].destination) TRY(destination_commit(job->nodes[node].destination, error));
        if (job->nodes[node].kept) TRY(hand_over_kept(job, node, error));
    }
    return STATUS_OK;
}

static Status run_wanted(Job *job, bool *skipped, Error *error) {
    if (job->input.failure) return FAIL(error, "%s", strerror(job->input.failure));
    if (job->input.path && !job->input.path[0]) return FAIL(error, "an input's name is empty");
    TRY(mark_wanted_nodes(job, error));
    *skipped = !job->nodes[job->root].is_wanted;
    if (*skipped) return STATUS_OK;
    Status status = open_and_run(job, error);
    if (job->budget && job->most_held > job->budget->fair_share) lane_trim(job->lane);
    if (job->turn.turns) budget_release(job->budget, &job->budget_held);
    TRY(status);
    TRY(commit_results(job, error));
    if (job->has_verdict) *error = job->verdict;
    return job->has_verdict ? STATUS_FAILED : STATUS_OK;
}

Status run_job(Job *job, bool *skipped, Error *error) {
    const Run *run = job->lane->run;
    job->nodes = calloc((size_t)run->recipe->count, sizeof *job->nodes);
    if (!job->nodes) return FAIL_MEMORY(error);
    Status status = run_wanted(job, skipped, error);
    discard_results(job);
    budget_release(job->budget, &job->budget_held);
    free(job->nodes);
    timeline_enter(run->timeline, PHASE_IDLE);
    const char *path = job->input.path;
    if (status != STATUS_OK && status != STATUS_NO_GPU && path && !error->file[0])
        error_blame(error, input_label(path));
    return status;
}
