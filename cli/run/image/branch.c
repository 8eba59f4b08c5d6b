#include "cli/run/image/branch.h"

#include <stdlib.h>

#include "cli/run/image/execution.h"
#include "cli/run/image/leaves.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"

/* In place of a frame's number, before an op that makes several images has been split into them. */
enum { ALL_FRAMES = -1 };

static Status run_branch(Image *image, int node, int64_t frame, BranchInput from, Error *error);

Readers wanted_readers(const Job *job, int node) {
    Readers readers;
    readers.count = 0;
    for (int reader = node; (reader = recipe_next_reader(job->lane->run->recipe, node, reader)) != NO_NODE;)
        if (job->nodes[reader].is_wanted) readers.nodes[readers.count++] = (int16_t)reader;
    return readers;
}

/* A plan is too large for the stack of a deep tree. Call close_branch() whatever the result. */
static Status open_branch(Image *image, BranchInput from, Branch **opened, Error *error) {
    const Run *run = image->lane->run;
    timeline_enter(run->timeline, PHASE_PLAN);
    Branch *branch = *opened = calloc(1, sizeof *branch);
    if (!branch) return FAIL_MEMORY(error);
    branch->image = image;
    branch->from = from;
    branch->plan.shape = from.shape;
    branch->plan.max_pixels = run->settings->max_pixels;
    if (from.metadata) TRY(metadata_copy(&branch->plan.metadata, from.metadata, error));
    if (from.orientation) branch->plan.metadata.orientation = 0;
    return STATUS_OK;
}

static void close_branch(Branch *branch) {
    if (branch) plan_free(&branch->plan);
    free(branch);
}

static Status plan_upright(Branch *branch, Error *error) {
    int orientation = branch->from.orientation;
    return orientation > 1 ? plan_add(&branch->plan, (Step){&orient_op, &orientation}, error) : STATUS_OK;
}

/* Executes the branch so far, and describes its result, which lies in `buffer`. */
static Status store(Branch *branch, Buffer *buffer, BranchInput *stored, Error *error) {
    TRY(branch_start(branch, NULL, error));
    TRY(branch_store(branch, buffer, error));
    *stored = (BranchInput){branch->plan.shape, &branch->plan.metadata, .stored = buffer};
    return STATUS_OK;
}

static Status run_each(Image *image, const Readers *readers, BranchInput input, Error *error) {
    for (int i = 0; i < readers->count; i++)
        TRY(run_branch(image, readers->nodes[i], ALL_FRAMES, input, error));
    return STATUS_OK;
}

/* Starts a branch at `node` for each image that its op makes. */
static Status split_into_frames(Branch *branch, int node, Error *error) {
    Step step = node_at(branch->image->job, node)->step;
    BranchInput input = branch->from;
    if (op_has_input(step.op)) TRY(store(branch, &branch->image->lane->split[node], &input, error));
    int64_t count = step.op->count_frames(step.params, &input.shape);
    const Observer *observer = branch->image->lane->run->observer;
    bool shows_progress = step.op->kind == OP_SOURCE && count > 1 && observer->progress;
    for (int64_t frame = 0; frame < count; frame++) {
        if (shows_progress) observer->progress(COUNTING_FRAMES, frame, count);
        branch->image->shows_rows &= !shows_progress;
        TRY(run_branch(branch->image, node, frame, input, error));
    }
    return STATUS_OK;
}

/* If a decoder has shrunk the image, the op that reads it is the thumbnail that asked for that. */
static Status plan_op(Branch *branch, int node, Error *error) {
    const Recipe *recipe = branch->image->lane->run->recipe;
    Step step = recipe_step(recipe, node);
    branch->plan.background = recipe->nodes[node].background;
    if (branch->from.full.width == 0 || recipe->nodes[recipe->nodes[node].from].kind != NODE_READ)
        return plan_add(&branch->plan, step, error);
    return plan_decoded_thumbnail(&branch->plan, &step, branch->from.full, branch->from.orientation, error);
}

/* Plans each node from `node` on, until a leaf or a fork has the plan run. `frame` is for the first of them. */
static Status follow(Branch *branch, int node, int64_t frame, Error *error) {
    const Job *job = branch->image->job;
    /* A thumbnail of a shrunken image turns it afterwards, when it is smaller still. */
    if (branch->from.full.width == 0) TRY(plan_upright(branch, error));
    branch->plan.frame = max64(frame, 0);
    for (;; frame = ALL_FRAMES) {
        const Node *at = node_at(job, node);
        if (at->kind == NODE_WRITE) return end_in_file(branch, node, error);
        if (at->kind == NODE_KEEP) return end_in_operand(branch, node, error);
        if (at->step.op->count_frames && frame == ALL_FRAMES) return split_into_frames(branch, node, error);
        TRY(plan_op(branch, node, error));
        if (at->step.op->report) return end_in_report(branch, at->step.op, error);
        Readers readers = wanted_readers(job, node);
        if (readers.count != 1) {
            BranchInput input;
            TRY(store(branch, &branch->image->lane->shared[node], &input, error));
            return run_each(branch->image, &readers, input, error);
        }
        node = readers.nodes[0];
    }
}

static Status run_branch(Image *image, int node, int64_t frame, BranchInput from, Error *error) {
    Branch *branch = NULL;
    Status status = open_branch(image, from, &branch, error);
    if (status == STATUS_OK) status = follow(branch, node, frame, error);
    close_branch(branch);
    return status;
}

/* A decoder gives its rows once, so they are stored for its several readers. */
static Status share(Branch *branch, int node, const Readers *readers, Error *error) {
    BranchInput from = branch->from, stored;
    if (from.full.width == 0) TRY(plan_upright(branch, error));
    TRY(store(branch, &branch->image->lane->shared[node], &stored, error));
    stored.full = from.full;
    stored.orientation = from.full.width ? from.orientation : 0;
    return run_each(branch->image, readers, stored, error);
}

Status run_readers(Image *image, int node, const Readers *readers, BranchInput input, Error *error) {
    if (readers->count == 1 || input.stored) return run_each(image, readers, input, error);
    Branch *branch = NULL;
    Status status = open_branch(image, input, &branch, error);
    if (status == STATUS_OK) status = share(branch, node, readers, error);
    close_branch(branch);
    return status;
}

Status run_made_images(Image *image, Error *error) {
    Step step = node_at(image->job, image->job->root)->step;
    BranchInput nothing = {0};
    if (step.op->kind == OP_COLLECTOR) {
        if (!step.operand || step.operand->count == 0)
            return FAIL(error, "there is no image to %s", step.op->name);
        nothing.metadata = &operand_image(step.operand, 0)->metadata;
    }
    image->shows_rows = step.op->kind == OP_SOURCE;
    return run_branch(image, image->job->root, ALL_FRAMES, nothing, error);
}
