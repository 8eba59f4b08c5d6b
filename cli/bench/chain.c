#include "cli/bench/chain.h"

#include <stdio.h>
#include <string.h>

#include "cli/planning.h"
#include "formats/table.h"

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
    if (first_op(command)->kind != OP_SOURCE) chain->plan.shape = *in;
    const char *format = command->settings.format;
    return plan_command(command, 0, format ? write_format_named(format) : NULL, &chain->plan, error);
}

void chain_close(Chain *chain) {
    plan_free(&chain->plan);
    command_free(&chain->command);
}
