#include "cli/bench/chain.h"

#include <stdio.h>
#include <string.h>

#include "cli/bench/noise.h"
#include "cli/run/planning.h"
#include "formats/table.h"

/* In place of a file, an operand is noise: of the input's shape or, if its name is a digit, of that many
 * channels. */
static Status invent_operand(Step *step, const Shape *in, Error *error) {
    const char *name = operand_path(*step);
    Shape shape = name[0] >= '1' && name[0] <= '4' ? picture_shape(45, 37, name[0] - '0', 255) : *in;
    uint8_t *pixels = NULL;
    if (!(step->operand = operand_new())) return FAIL_MEMORY(error);
    TRY(operand_add(step->operand, &shape, &(Metadata){0}, name, &pixels, error));
    fill_noise(&shape, 2, pixels);
    return STATUS_OK;
}

Status chain_open(Chain *chain, const char *text, const Shape *in, Error *error) {
    char *words[sizeof chain->text / 2], *rest = NULL;
    int count = 0;
    snprintf(chain->text, sizeof chain->text, "%s", text);
    for (char *word = strtok_r(chain->text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    chain->plan = (Plan){0};
    Command *command = &chain->command;
    TRY(command_parse(command, count, words, error));
    if (command->settings.help || command->settings.version)
        return FAIL_USAGE(error, "expected a chain of ops");
    for (int i = 0; i < command->step_count; i++) {
        if (operand_path(command->steps[i])) TRY(invent_operand(&command->steps[i], in, error));
    }
    TRY(command_prepare(command, NULL, error));
    if (first_op(command)->kind != OP_SOURCE) chain->plan.shape = *in;
    const char *format = command->settings.format;
    return plan_command(command, 0, format ? write_format_named(format) : NULL, &chain->plan, error);
}

void chain_close(Chain *chain) {
    plan_free(&chain->plan);
    command_free(&chain->command);
}
