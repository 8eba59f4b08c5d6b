#include "cli/native/command.h"

#include <stdlib.h>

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
