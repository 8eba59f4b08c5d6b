/* A parsed command line. */
#pragma once

#include "cli/native/settings.h"
#include "ops/engine/operand.h"
#include "ops/engine/plan.h"

typedef struct {
    Step steps[MAX_STEPS];
    int step_count;
    const char **paths;
    int path_count;
    Settings settings;
    double parsed_at; /* by clock_ms() */
} Command;

/* `words` leaves out the program's name and must outlive the command. With settings.help or settings.version
 * set, the rest may be incomplete. Call command_free() whatever the result. */
Status command_parse(Command *command, int count, char *const *words, Error *error);
/* The ops' work for the whole command, such as a reference orbit. */
Status command_prepare(Command *command, TellProgress tell, Error *error);
void command_free(Command *command);

/* NULL unless the step names a second image. */
static inline const char *operand_path(Step step) {
    return step.op->operand_path ? step.op->operand_path(step.params) : NULL;
}

static inline const Op *first_op(const Command *command) {
    return command->steps[0].op;
}

static inline const Op *last_op(const Command *command) {
    return command->steps[command->step_count - 1].op;
}

static inline bool takes_many_inputs(const Command *command) {
    return command->path_count > 1 || command->settings.files_from || command->settings.recursive;
}

static inline int64_t frame_count(const Command *command) {
    return first_op(command)->count_frames
               ? first_op(command)->count_frames(command->steps[0].params, &(Shape){0})
               : 1;
}
