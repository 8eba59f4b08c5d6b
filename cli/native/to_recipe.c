#include "cli/native/to_recipe.h"

static Target target_of(const Command *command, const TypedChain *chain) {
    const ChainOptions *options = &chain->options;
    Target target = {NAMED_BY_PATH, "-", options->format, options->for_format};
    if (takes_out_path(command)) target.name = out_path(command);
    if (options->to || options->out_dir) target.name = options->to ? options->to : options->out_dir;
    if (names_result(chain))
        target.naming = options->to ? NAMED_BY_TEMPLATE : options->out_dir ? NAMED_IN_FOLDER : NAMED_AS_INPUT;
    const char *streamed = options->out_dir ? NULL : format_of_stream(target.name);
    if (streamed) target.name = "-";
    if (!target.format_name) target.format_name = streamed;
    return target;
}

/* The runner would refuse too, but only after the work, which may be long. */
static Status refuse_terminal_early(const TypedChain *chain, const Target *target, Error *error) {
    bool may_be_text = target->format_is_implied && chain_end(chain)->takes & TAKES_ARRAYS;
    if (!target->format || may_be_text || keep_binary_from_terminal(target, target->format, error) == STATUS_OK)
        return STATUS_OK;
    const Op *collector = op_of_kind(chain, OP_COLLECTOR);
    if (!collector) return STATUS_USAGE;
    return FAIL_USAGE(error,
                      "will not write a binary image to a terminal; %s takes every path as an input, so name "
                      "the result with --to FILE",
                      collector->name);
}

/* Adds an op that may read the second image at the node `operand`. */
static Status add_op(Recipe *recipe, Step step, Color background, int operand, int *node, Error *error) {
    TRY(recipe_add_op(recipe, step.op, step.params, background, node, error));
    return operand == NO_NODE ? STATUS_OK : recipe_add_operand(recipe, *node, operand, error);
}

static Status add_step(const Command *command, const TypedChain *chain, Step step, Recipe *recipe, int *node,
                       Error *error) {
    const ChainOptions *options = &chain->options;
    const char *second = step.op->operand_path ? step.op->operand_path(step.params) : NULL;
    int operand = NO_NODE;
    if (second)
        TRY(recipe_add_read(recipe, (Reading){second, {0, 0}, !command->options.no_auto_orient}, &operand,
                            error));
    Step side;
    const char *side_name = step.op->side_result ? step.op->side_result(step.params, &side) : NULL;
    if (side_name) {
        int branch = *node;
        Target target = {NAMED_BY_TEMPLATE, side_name, options->format, options->for_format};
        TRY(target_resolve(&target, error));
        TRY(add_op(recipe, side, options->background, operand, &branch, error));
        TRY(recipe_add_write(recipe, &target, options->background, &branch, error));
    }
    return add_op(recipe, step, options->background, operand, node, error);
}

/* `*start` is the node that all chains share: the one that reads the inputs, or the source. */
static Status add_chain(const Command *command, const TypedChain *chain, Recipe *recipe, int *start,
                        Error *error) {
    Target target = target_of(command, chain);
    bool reports = chain_end(chain)->report != NULL, is_source = chain->steps[0].op->kind == OP_SOURCE;
    TRY(reports ? check_unused_options(&target.options, error) : target_resolve(&target, error));
    TRY(refuse_terminal_early(chain, &target, error));

    if (*start == NO_NODE && first_op(command)->kind == OP_SOURCE)
        TRY(add_step(command, command->chains, command->chains[0].steps[0], recipe, start, error));
    else if (*start == NO_NODE)
        TRY(recipe_add_read(recipe, (Reading){NULL, command->options.page, !command->options.no_auto_orient},
                            start, error));
    int node = *start;
    for (int step = is_source; step < chain->step_count; step++)
        TRY(add_step(command, chain, chain->steps[step], recipe, &node, error));
    /* A source gives such a format its raw numbers, while the other chains need its picture. */
    if (is_source && node == *start && target.format && target.format->holds_arrays) *start = NO_NODE;
    return reports ? STATUS_OK : recipe_add_write(recipe, &target, chain->options.background, &node, error);
}

Status command_to_recipe(const Command *command, Recipe *recipe, Error *error) {
    int start = NO_NODE;
    for (int i = 0; i < command->chain_count; i++)
        TRY(add_chain(command, &command->chains[i], recipe, &start, error));
    return STATUS_OK;
}
