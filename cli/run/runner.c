#include "cli/run/runner.h"

#include <stdlib.h>

#include "cli/run/batch.h"
#include "cli/run/gather.h"
#include "cli/run/wanted.h"
#include "ops/engine/operand.h"

/* Ops tell of their preparation through a plain function, and one runner works at a time. */
static const Observer *preparation_observer;

static void tell_preparation(int64_t done, int64_t total) {
    preparation_observer->progress(COUNTING_PREPARATION, done, total);
}

void runner_open(Runner *runner, const Settings *settings, const Observer *observer) {
    *runner = (Runner){settings, observer, .timeline = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    device_open(&runner->device, settings, observer);
}

void runner_close(Runner *runner) {
    device_close(&runner->device);
}

static void announce_work(Run *run, const InputList *inputs) {
    int64_t images = max64(inputs->count, 1);
    bool touches_pixels = false;
    for (const Node *node = run->recipe->nodes; node < run->recipe->nodes + run->recipe->count; node++) {
        if (node->kind != NODE_OP) continue;
        const Op *op = node->step.op;
        touches_pixels |= !op->needs_no_device;
        if (op->kind == OP_SOURCE && op->count_frames)
            images = op->count_frames(node->step.params, &(Shape){0});
    }
    device_expect(run->device, images, touches_pixels);
}

/* Only a folder that was asked for by name is made at once, so that a batch of no files still leaves it. */
static Status make_result_folders(const Recipe *recipe, Error *error) {
    Status status = STATUS_OK;
    Bytes inside = {0};
    for (const Node *node = recipe->nodes; node < recipe->nodes + recipe->count && status == STATUS_OK;
         node++) {
        if (node->kind != NODE_WRITE || node->target.naming != NAMED_IN_FOLDER) continue;
        inside.size = 0;
        bytes_printf(&inside, "%s/%c", node->target.name, '\0');
        status = bytes_status(&inside, error);
        if (status == STATUS_OK) status = make_parent_folders((char *)inside.data, error);
    }
    bytes_free(&inside);
    return status;
}

/* Passes a status on, after showing it if it is a failure. */
static Status shown(const Run *run, Status status, const Error *error) {
    if (status != STATUS_OK) run->observer->failure(error);
    return status;
}

static Status prepare(Run *run, const char *const *paths, int path_count, InputList *inputs, Error *error) {
    timeline_enter(run->timeline, PHASE_PLAN);
    run->kept = calloc((size_t)run->recipe->count, sizeof(Operand *));
    if (!run->kept) return FAIL_MEMORY(error);
    TRY(gather_inputs(run, paths, path_count, inputs, error));
    TRY(find_made_leaves(run, error));
    preparation_observer = run->observer;
    TRY(recipe_prepare(run->recipe, run->observer->progress ? tell_preparation : NULL, error));
    timeline_enter(run->timeline, PHASE_START_UP);
    announce_work(run, inputs);
    return STATUS_OK;
}

/* Runs the tree from `root` unless it has been started, and before it those that give its ops their operands.
 */
static Status run_tree(Run *run, int root, const InputList *inputs, bool *is_started) {
    if (is_started[root]) return STATUS_OK;
    is_started[root] = true;
    const Recipe *recipe = run->recipe;
    Error error;
    for (int node = 0; node < recipe->count; node++) {
        int op = recipe->nodes[node].for_op;
        if (recipe->nodes[node].kind != NODE_KEEP || recipe_root_of(recipe, op) != root) continue;
        TRY(run_tree(run, recipe_root_of(recipe, node), inputs, is_started));
        if (run->kept[node])
            TRY(shown(run, operand_take(recipe->nodes[op].step.operand, run->kept[node], &error), &error));
    }
    if (root != recipe_input(recipe)) return run_alone(run, root);
    TRY(shown(run, make_result_folders(recipe, &error), &error));
    run->totals->is_batch = recipe_is_batch(recipe) && !recipe_keeps_order(recipe, root);
    run->totals->passed_over = inputs->passed_over;
    return run_batch(run, root, inputs);
}

Status runner_run(Runner *runner, Recipe *recipe, const char *const *paths, int path_count) {
    Run run = {runner->settings,
               runner->observer,
               &runner->device,
               runner->settings->time ? &runner->timeline : NULL,
               &runner->totals,
               recipe,
               .claims = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    InputList inputs = {0};
    Error error;
    bool is_started[MAX_NODES] = {0};
    Status status = shown(&run, prepare(&run, paths, path_count, &inputs, &error), &error);
    for (int node = 0; node < recipe->count && status == STATUS_OK; node++)
        if (recipe->nodes[node].from == NO_NODE) status = run_tree(&run, node, &inputs, is_started);
    timeline_enter(run.timeline, PHASE_IDLE);
    for (int node = 0; run.kept && node < recipe->count; node++)
        operand_free(run.kept[node]);
    free(run.kept);
    claims_free(&run.claims);
    input_list_free(&inputs);
    return status;
}
