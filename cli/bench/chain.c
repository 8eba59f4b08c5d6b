#include "cli/bench/chain.h"

#include <stdio.h>
#include <string.h>

#include "cli/bench/noise.h"
#include "cli/run/planning.h"
#include "formats/table.h"

/* In place of a file, a companion is noise: of the input's shape or, if its name is a digit, of that many
 * channels. */
static Status invent_companion(Companion *companion, const Shape *in, Error *error) {
    companion->shape = *in;
    if (companion->path[0] >= '1' && companion->path[0] <= '4')
        companion->shape = picture_shape(45, 37, companion->path[0] - '0', 255);
    companion->pixels.memory = &host_memory;
    TRY(buffer_reserve(&companion->pixels, image_bytes(&companion->shape), error));
    fill_noise(&companion->shape, 2, companion->pixels.data);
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
        Companion *companion = companion_of(command->steps[i]);
        if (companion) TRY(invent_companion(companion, in, error));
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
