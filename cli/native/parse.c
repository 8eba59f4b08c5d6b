#include "cli/native/parse.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/native/hints.h"
#include "cli/native/rules.h"
#include "cli/native/words.h"
#include "ops/table.h"

enum { MAX_SCOPES = 32 };

typedef struct {
    Command *command;
    Words words;
    bool options_ended;
    TypedChain *chain; /* the command's last */
    const Op *op;      /* the one that options go to; NULL where an op's name is due */
    void *params;
    const Option *argument; /* the op's next argument by position, or NULL */
    /* Where options go: first the op's own, so that they may share a name with any other, then each group's. */
    OptionScope scopes[MAX_SCOPES];
    int scope_count;
} Parser;

static const Option *next_argument(const Option *option) {
    while (option && option->help && option->name)
        option++;
    return option && option->help ? option : NULL;
}

static OptionScope scope_of_group(const Parser *parser, OptionGroup group) {
    ChainOptions *chain = &parser->chain->options;
    if (group.holder == HELD_BY_COMMAND) return (OptionScope){group.options, &parser->command->options};
    if (group.holder == HELD_BY_CHAIN) return (OptionScope){group.options, chain};
    return (OptionScope){group.options, .deferred = &chain->for_format};
}

static Status begin_chain(Parser *parser, Error *error) {
    Command *command = parser->command;
    TypedChain *chains = realloc(command->chains, (size_t)(command->chain_count + 1) * sizeof *chains);
    if (!chains) return FAIL_MEMORY(error);
    command->chains = chains;
    parser->chain = &chains[command->chain_count++];
    *parser->chain = (TypedChain){.options.background = {255, 255, 255}};
    parser->scope_count = 1;
    for (int i = 0; option_group_at(i).options && parser->scope_count < MAX_SCOPES; i++)
        parser->scopes[parser->scope_count++] = scope_of_group(parser, option_group_at(i));
    return STATUS_OK;
}

static Status begin_step(Parser *parser, const char *name, Error *error) {
    TypedChain *chain = parser->chain;
    const Op *op = op_named(name);
    if (!op) return unknown_op(name, error);
    if (chain->step_count == MAX_STEPS) return FAIL_USAGE(error, "a chain may have at most %d ops", MAX_STEPS);
    if (op->kind == OP_SOURCE && (chain->step_count > 0 || chain != parser->command->chains))
        return FAIL_USAGE(error, "%s makes an image from nothing, so it must come first", name);
    if (chain->step_count > 0 && chain_end(chain)->report)
        return FAIL_USAGE(error, "%s prints a report, so it must come last", chain_end(chain)->name);
    parser->params = calloc(1, op->params_size + 1);
    if (!parser->params) return FAIL_MEMORY(error);
    if (op->defaults) memcpy(parser->params, op->defaults, op->params_size);
    chain->steps[chain->step_count++] = (Step){op, parser->params};
    parser->op = op;
    parser->scopes[0] = (OptionScope){op->options, parser->params};
    parser->argument = next_argument(op->options);
    return STATUS_OK;
}

static Status end_step(Parser *parser, Error *error) {
    if (!parser->op && parser->chain->step_count > 0) return FAIL_USAGE(error, "'then' needs an op after it");
    if (!parser->op && parser->command->chain_count > 1)
        return FAIL_USAGE(error, "'also' needs an op after it");
    if (!parser->op) return FAIL_USAGE(error, "name an op; 'gpuimg --help' lists them");
    if (parser->argument)
        return FAIL_USAGE(error, "%s is missing: %s", parser->argument->value, parser->argument->help);
    if (parser->op->check) TRY(parser->op->check(parser->params, error));
    parser->op = NULL;
    parser->scopes[0] = (OptionScope){0};
    return STATUS_OK;
}

static Status take_any_option(Parser *parser, Error *error) {
    const char *word = *parser->words.next;
    const Option *option = NULL;
    Status status = take_option(&parser->words, parser->scopes, parser->scope_count, &option, error);
    if (status != STATUS_OK)
        refuse_foreign_op(word, error);
    else if (strcmp(option->name, "method") == 0)
        parser->command->names_method = true;
    return status;
}

static Status take_joint(Parser *parser, const char *joint, Error *error) {
    const Command *command = parser->command;
    if (command->path_count > 0)
        return FAIL_USAGE(error, "'%s' stands before '%s'; paths go after the last op", command->paths[0],
                          joint);
    TRY(end_step(parser, error));
    return strcmp(joint, "also") == 0 ? begin_chain(parser, error) : STATUS_OK;
}

static Status take_word(Parser *parser, Error *error) {
    Command *command = parser->command;
    if (!parser->options_ended && is_option(*parser->words.next)) return take_any_option(parser, error);
    const char *word = *parser->words.next++;
    if (!parser->op && command->options.run.help && !op_named(word)) {
        command->help_topic = word;
        return STATUS_OK;
    }
    if (!parser->op) return begin_step(parser, word, error);
    /* Without --to before it, 'also' is a file's name like any other. */
    bool is_also = strcmp(word, "also") == 0 && parser->chain->options.to && !parser->argument;
    if (!parser->options_ended && (is_also || strcmp(word, "then") == 0))
        return take_joint(parser, word, error);
    if (parser->argument) {
        TRY(option_store(parser->argument, word, parser->params, error));
        parser->argument = next_argument(parser->argument + 1);
    } else {
        command->paths[command->path_count++] = word;
    }
    return STATUS_OK;
}

static Status take_words(Parser *parser, Error *error) {
    const Settings *settings = &parser->command->options.run;
    while (parser->words.next < parser->words.end) {
        if (!parser->options_ended && strcmp(*parser->words.next, "--") == 0) {
            parser->options_ended = true;
            parser->words.next++;
            continue;
        }
        TRY(take_word(parser, error));
        if (settings->help && parser->op) break;
    }
    return settings->help || settings->version ? STATUS_OK : end_step(parser, error);
}

/* An input written FORMAT:- is standard input, whose format is found by content like any other's. */
static void drop_formats_from_inputs(Command *command) {
    for (int i = 0; i < input_path_count(command); i++)
        if (format_of_stream(command->paths[i]) && access(command->paths[i], F_OK) != 0)
            command->paths[i] = "-";
}

Status command_parse(Command *command, int count, char *const *words, Error *error) {
    *command = (Command){.options = {default_settings, ALL_PAGES},
                         .paths = calloc((size_t)count + 1, sizeof *command->paths)};
    if (!command->paths) return FAIL_MEMORY(error);
    Parser parser = {.command = command, .words = {words, words + count}};
    TRY(begin_chain(&parser, error));
    Status status = take_words(&parser, error);
    if (status != STATUS_OK && parser.op) error_blame(error, parser.op->name);
    if (status == STATUS_OK && (command->options.run.help || command->options.run.version)) return STATUS_OK;
    if (status == STATUS_OK) status = check_command(command, error);
    TRY(refuse_misplaced_word(command, status, error));
    drop_formats_from_inputs(command);
    TRY(refuse_collector_out(command, error));
    return settings_resolve(&command->options.run, error);
}
