#include "cli/bench/chain.h"

#include <stdio.h>
#include <string.h>

#include "cli/bench/noise.h"
#include "cli/native/parse.h"
#include "formats/table.h"
#include "ops/color/conform.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

enum { COLLECTED_IMAGES = 3 };

/* In place of files, an operand is noise. A collector gets some images of the input's shape. A second image
 * has that shape too, or if its name is a digit, that many channels, or if it is "gray", one channel. */
static Status invent_operand(Step *step, const Shape *in, Error *error) {
    const char *name = step->op->operand_path ? step->op->operand_path(step->params) : NULL;
    int count = step->op->kind == OP_COLLECTOR ? COLLECTED_IMAGES : name ? 1 : 0;
    if (count == 0) return STATUS_OK;
    Shape shape = name && name[0] >= '1' && name[0] <= '4' ? picture_shape(45, 37, name[0] - '0', 255) : *in;
    if (name && strcmp(name, "gray") == 0) shape.channels = 1;
    if (!(step->operand = operand_new())) return FAIL_MEMORY(error);
    for (int i = 0; i < count; i++) {
        uint8_t *pixels = NULL;
        TRY(operand_add(step->operand, &shape, &(Metadata){0}, name ? name : "noise", &pixels, error));
        fill_noise(&shape, 2 + (unsigned)i, pixels);
    }
    return STATUS_OK;
}

static Status plan_chain(Chain *chain, const Shape *in, Error *error) {
    const TypedChain *typed = chain->command.chains;
    const WriteFormat *format = typed->options.format ? write_format_named(typed->options.format) : NULL;
    Plan *plan = &chain->plan;
    if (op_has_input(typed->steps[0].op)) plan->shape = *in;
    plan->max_pixels = chain->command.options.run.max_pixels;
    plan->background = typed->options.background;
    for (int node = 0; node < chain->recipe.count; node++) {
        Step step = chain->recipe.nodes[node].step;
        step.may_give_array = node == chain->recipe.count - 1 && format && format->holds_arrays;
        TRY(plan_add(plan, step, error));
    }
    return format && format->fit ? plan_add(plan, (Step){&conform_op, &format->fit}, error) : STATUS_OK;
}

Status chain_open(Chain *chain, const char *text, const Shape *in, Error *error) {
    char *words[sizeof chain->text / 2], *rest = NULL;
    int count = 0;
    snprintf(chain->text, sizeof chain->text, "%s", text);
    for (char *word = strtok_r(chain->text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    chain->recipe = (Recipe){0};
    chain->plan = (Plan){0};
    TRY(command_parse(&chain->command, count, words, error));
    const Settings *settings = &chain->command.options.run;
    if (settings->help || settings->version || chain->command.chain_count > 1)
        return FAIL_USAGE(error, "expected one chain of ops");
    const TypedChain *typed = chain->command.chains;
    for (int i = 0, node = NO_NODE; i < typed->step_count; i++) {
        Step step = typed->steps[i];
        if (i > 0 && step.op->kind == OP_COLLECTOR)
            return FAIL_USAGE(error, "expected %s first", step.op->name);
        TRY(recipe_add_op(&chain->recipe, step.op, step.params, typed->options.background, &node, error));
        TRY(invent_operand(&chain->recipe.nodes[node].step, in, error));
    }
    TRY(recipe_prepare(&chain->recipe, NULL, error));
    return plan_chain(chain, in, error);
}

void chain_close(Chain *chain) {
    plan_free(&chain->plan);
    recipe_free(&chain->recipe);
    command_free(&chain->command);
}
