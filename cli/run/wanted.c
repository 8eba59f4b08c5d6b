/* A node comes after the one that it reads, so going backwards meets each leaf before the nodes that lead to
 * it. */
#include "cli/run/wanted.h"

#include <unistd.h>

/* `*skips` says whether --skip-existing leaves out what the node would write for this input. */
static Status skips_result(const Run *run, const Node *node, InputFile input, bool *skips, Error *error) {
    *skips = false;
    if (node->kind != NODE_WRITE || !run->settings->skip_existing || name_needs_image(&node->target))
        return STATUS_OK;
    Bytes path = {0};
    Status status = result_path(&node->target, input, 0, &(Shape){0}, &path, error);
    *skips = status == STATUS_OK && access((char *)path.data, F_OK) == 0;
    bytes_free(&path);
    return status;
}

static bool tree_is_made(const Run *run, int root) {
    for (int index = root; index < run->recipe->count; index++)
        if (run->recipe->nodes[index].readers == 0 && !run->is_made[index] &&
            recipe_root_of(run->recipe, index) == root)
            return false;
    return true;
}

/* This is not left to each job, or a result that is removed meanwhile would be made from only some inputs. */
Status find_made_leaves(Run *run, Error *error) {
    const Recipe *recipe = run->recipe;
    for (int index = recipe->count - 1; index >= 0 && run->settings->skip_existing; index--) {
        const Node *node = &recipe->nodes[index];
        if (node->kind == NODE_KEEP)
            run->is_made[index] = tree_is_made(run, recipe_root_of(recipe, node->for_op));
        else if (recipe->nodes[recipe_root_of(recipe, index)].kind == NODE_OP)
            TRY(skips_result(run, node, (InputFile){0}, &run->is_made[index], error));
    }
    return STATUS_OK;
}

Status mark_wanted_nodes(Job *job, Error *error) {
    const Run *run = job->lane->run;
    for (int index = run->recipe->count - 1; index >= job->root; index--) {
        const Node *node = node_at(job, index);
        bool skips = run->is_made[index];
        if (!skips && node->kind == NODE_WRITE && recipe_root_of(run->recipe, index) == job->root)
            TRY(skips_result(run, node, job->input, &skips, error));
        job->nodes[index].is_wanted |= node->readers == 0 && !skips;
        if (node->from != NO_NODE) job->nodes[node->from].is_wanted |= job->nodes[index].is_wanted;
    }
    return STATUS_OK;
}
