#include "cli/run/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "ops/engine/operand.h"

void recipe_free(Recipe *recipe) {
    for (Node *node = recipe->nodes; node && node < recipe->nodes + recipe->count; node++) {
        if (node->step.params && node->step.op->release) node->step.op->release((void *)node->step.params);
        free((void *)node->step.params);
        operand_free(node->step.operand);
    }
    free(recipe->nodes);
    *recipe = (Recipe){0};
}

static Status add(Recipe *recipe, Node added, int *node, Error *error) {
    if (recipe->count == MAX_NODES)
        return FAIL_USAGE(error, "a command may have at most %d ops, inputs and outputs", MAX_NODES);
    Node *nodes = realloc(recipe->nodes, (size_t)(recipe->count + 1) * sizeof *nodes);
    if (!nodes) return FAIL_MEMORY(error);
    recipe->nodes = nodes;
    if (added.from != NO_NODE) nodes[added.from].readers++;
    *node = recipe->count++;
    nodes[*node] = added;
    return STATUS_OK;
}

Status recipe_add_read(Recipe *recipe, Reading reading, int *node, Error *error) {
    return add(recipe, (Node){NODE_READ, NO_NODE, .reading = reading}, node, error);
}

Status recipe_add_op(Recipe *recipe, const Op *op, const void *params, Color background, int *node,
                     Error *error) {
    int from = *node;
    TRY(add(recipe, (Node){NODE_OP, op_has_input(op) ? from : NO_NODE, .step = {op}, .background = background},
            node, error));
    void *copy = calloc(1, op->params_size + 1);
    if (!copy) return FAIL_MEMORY(error);
    if (params) memcpy(copy, params, op->params_size);
    recipe->nodes[*node].step.params = copy;
    return op->kind == OP_COLLECTOR && from != NO_NODE ? recipe_add_operand(recipe, *node, from, error)
                                                       : STATUS_OK;
}

Status recipe_add_write(Recipe *recipe, const Target *target, Color background, int *node, Error *error) {
    return add(recipe, (Node){NODE_WRITE, *node, .target = *target, .background = background}, node, error);
}

Status recipe_add_operand(Recipe *recipe, int op, int from, Error *error) {
    Step *step = &recipe->nodes[op].step;
    if (!step->operand) step->operand = operand_new();
    if (!step->operand) return FAIL_MEMORY(error);
    return add(recipe, (Node){NODE_KEEP, from, .for_op = op}, &from, error);
}

int recipe_next_reader(const Recipe *recipe, int node, int after) {
    for (int reader = after + 1; reader < recipe->count; reader++)
        if (recipe->nodes[reader].from == node) return reader;
    return NO_NODE;
}

int recipe_root_of(const Recipe *recipe, int node) {
    while (recipe->nodes[node].from != NO_NODE)
        node = recipe->nodes[node].from;
    return node;
}

int recipe_input(const Recipe *recipe) {
    for (int node = 0; node < recipe->count; node++)
        if (recipe->nodes[node].kind == NODE_READ && !recipe->nodes[node].reading.path) return node;
    return NO_NODE;
}

bool recipe_keeps_order(const Recipe *recipe, int root) {
    for (int node = root; node < recipe->count; node++)
        if (recipe->nodes[node].readers == 0 && recipe->nodes[node].kind != NODE_WRITE &&
            recipe_root_of(recipe, node) == root)
            return true;
    return false;
}

bool recipe_is_batch(const Recipe *recipe) {
    for (int node = 0; node < recipe->count; node++)
        if (recipe->nodes[node].kind == NODE_WRITE && recipe->nodes[node].target.naming != NAMED_BY_PATH)
            return true;
    return false;
}

Step recipe_step(const Recipe *recipe, int node) {
    Step step = recipe->nodes[node].step;
    if (recipe->nodes[node].readers != 1) return step;
    const Node *next = &recipe->nodes[recipe_next_reader(recipe, node, node)];
    step.may_give_array = next->kind == NODE_WRITE && next->target.format && next->target.format->holds_arrays;
    return step;
}

Status recipe_prepare(Recipe *recipe, TellProgress tell, Error *error) {
    for (int node = 0; node < recipe->count; node++) {
        Step step = recipe->nodes[node].step;
        Status status =
            step.op && step.op->prepare ? step.op->prepare((void *)step.params, tell, error) : STATUS_OK;
        if (status != STATUS_OK) error_blame(error, step.op->name);
        TRY(status);
    }
    return STATUS_OK;
}
