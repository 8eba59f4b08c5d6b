#include "cli/native/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/table.h"

void command_free(Command *command) {
    for (int chain = 0; chain < command->chain_count; chain++)
        for (int step = 0; step < command->chains[chain].step_count; step++)
            free((void *)command->chains[chain].steps[step].params);
    free(command->chains);
    free(command->paths);
    *command = (Command){0};
}

const Op *op_of_kind(const TypedChain *chain, OpKind kind) {
    for (int step = 0; step < chain->step_count; step++)
        if (chain->steps[step].op->kind == kind) return chain->steps[step].op;
    return NULL;
}

static int out_index(const Command *command) {
    return first_op(command)->kind == OP_SOURCE ? 0 : 1;
}

int input_path_count(const Command *command) {
    return takes_out_path(command) ? (int)min64(command->path_count, out_index(command)) : command->path_count;
}

const char *out_path(const Command *command) {
    return out_index(command) < command->path_count ? command->paths[out_index(command)] : "-";
}

const char *format_before_colon(const char *path) {
    char name[16];
    const char *colon = strchr(path, ':');
    if (!colon) return NULL;
    snprintf(name, sizeof name, "%.*s", (int)(colon - path), path);
    const WriteFormat *format = write_format_named(name);
    return format ? format->name : NULL;
}

const char *format_of_stream(const char *path) {
    const char *colon = strchr(path, ':');
    return colon && strcmp(colon, ":-") == 0 ? format_before_colon(path) : NULL;
}
