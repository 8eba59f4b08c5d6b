/* A command line in gpuimg's own syntax, parsed but not yet turned into a recipe. */
#pragma once

#include "cli/native/options.h"
#include "ops/engine/plan.h"

/* Ops joined by 'then'. 'also' starts another chain. */
typedef struct {
    Step steps[MAX_STEPS];
    int step_count;
    ChainOptions options;
} TypedChain;

typedef struct {
    TypedChain *chains;
    int chain_count; /* at least one */
    const char **paths;
    int path_count;
    CommandOptions options;
    const char *help_topic; /* the word after --help, if it is no op */
    bool names_method;      /* --method was given */
} Command;

void command_free(Command *command);

/* Returns the first op of the chain that is of this kind, or NULL. */
const Op *op_of_kind(const TypedChain *chain, OpKind kind);

/* Returns how many of the command's first paths are inputs. */
int input_path_count(const Command *command);
/* Returns OUT, for a command that takes it. */
const char *out_path(const Command *command);

/* Returns the format's name, if `path` starts with FORMAT: for one that we write; else NULL. */
const char *format_before_colon(const char *path);
/* The same, but only if `path` is FORMAT:-, which is a standard stream. */
const char *format_of_stream(const char *path);

/* True if the chain says where its result goes, so that no path does. */
static inline bool names_result(const TypedChain *chain) {
    return chain->options.to || chain->options.out_dir || chain->options.in_place;
}

static inline const Op *chain_end(const TypedChain *chain) {
    return chain->steps[chain->step_count - 1].op;
}

static inline const Op *first_op(const Command *command) {
    return command->chains[0].steps[0].op;
}

static inline const Op *last_op(const Command *command) {
    return chain_end(&command->chains[command->chain_count - 1]);
}

/* True if the command ends in OUT, given or not, rather than in inputs alone. */
static inline bool takes_out_path(const Command *command) {
    const TypedChain *chain = command->chains;
    bool collects_files = op_of_kind(chain, OP_COLLECTOR) && first_op(command)->kind != OP_SOURCE;
    return !names_result(chain) && !chain_end(chain)->report && !collects_files;
}
