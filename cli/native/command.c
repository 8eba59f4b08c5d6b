#include "cli/native/command.h"

#include <stdlib.h>
#include <string.h>

#include "cli/native/suggest.h"
#include "cli/native/tools.h"
#include "cli/native/words.h"
#include "ops/core/clock.h"
#include "ops/table.h"

typedef struct {
    Command *command;
    Words words;
    const Op *op; /* the one that options go to; NULL where an op's name is due */
    void *params;
    const Option *argument; /* the op's next argument by position, or NULL */
} Parser;

static const Option *next_argument(const Option *option) {
    while (option && option->help && option->name)
        option++;
    return option && option->help ? option : NULL;
}

static Status unknown_op(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (int i = 0; op_at(i); i++)
        suggestion_consider(&suggestion, op_at(i)->name);
    if (tool_named(name)) return FAIL_USAGE(error, "'%s' must be the first word", name);
    for (const Tool *const *tool = tool_table; *tool; tool++)
        suggestion_consider(&suggestion, (*tool)->name);
    if (suggestion.best) return FAIL_USAGE(error, "unknown op '%s'; did you mean '%s'?", name, suggestion.best);
    return FAIL_USAGE(error, "unknown op '%s'; 'gpuimg --help' lists the ops", name);
}

static Status begin_step(Parser *parser, const char *name, Error *error) {
    Command *command = parser->command;
    const Op *op = op_named(name);
    if (!op) return unknown_op(name, error);
    if (command->step_count == MAX_STEPS)
        return FAIL_USAGE(error, "a chain may have at most %d ops", MAX_STEPS);
    if (command->step_count > 0 && op->kind == OP_SOURCE)
        return FAIL_USAGE(error, "%s makes an image from nothing, so it must come first", name);
    if (command->step_count > 0 && last_op(command)->report)
        return FAIL_USAGE(error, "%s prints a report, so it must come last", last_op(command)->name);
    parser->params = calloc(1, op->params_size + 1);
    if (!parser->params) return FAIL_MEMORY(error);
    if (op->defaults) memcpy(parser->params, op->defaults, op->params_size);
    command->steps[command->step_count++] = (Step){op, parser->params};
    parser->op = op;
    parser->argument = next_argument(op->options);
    return STATUS_OK;
}

static Status end_step(Parser *parser, Error *error) {
    if (!parser->op)
        return FAIL_USAGE(error, parser->command->step_count ? "'then' needs an op after it"
                                                             : "name an op; 'gpuimg --help' lists them");
    if (parser->argument)
        return FAIL_USAGE(error, "%s is missing: %s", parser->argument->value, parser->argument->help);
    if (parser->op->check) TRY(parser->op->check(parser->params, error));
    parser->op = NULL;
    return STATUS_OK;
}

static Status take_word(Parser *parser, bool options_ended, Error *error) {
    Command *command = parser->command;
    if (!options_ended && is_option(*parser->words.next)) {
        OptionScope scopes[] = {{parser->op ? parser->op->options : NULL, parser->params},
                                {settings_options, &command->settings}};
        return take_option(&parser->words, scopes, COUNT_OF(scopes), error);
    }
    const char *word = *parser->words.next++;
    if (!parser->op) return begin_step(parser, word, error);
    if (!options_ended && strcmp(word, "then") == 0) {
        if (command->path_count > 0)
            return FAIL_USAGE(error, "'%s' stands before 'then'; paths go after the last op",
                              command->paths[0]);
        return end_step(parser, error);
    }
    if (parser->argument) {
        TRY(option_store(parser->argument, word, parser->params, error));
        parser->argument = next_argument(parser->argument + 1);
    } else {
        command->paths[command->path_count++] = word;
    }
    return STATUS_OK;
}

static Status parse_words(Parser *parser, Error *error) {
    const Settings *settings = &parser->command->settings;
    bool options_ended = false;
    while (parser->words.next < parser->words.end) {
        if (!options_ended && strcmp(*parser->words.next, "--") == 0) {
            options_ended = true;
            parser->words.next++;
            continue;
        }
        TRY(take_word(parser, options_ended, error));
        if (settings->help && parser->op) break;
    }
    return settings->help || settings->version ? STATUS_OK : end_step(parser, error);
}

static Status check_batch(const Settings *settings, bool source, bool report, Error *error) {
    if (settings->out_dir && !settings->out_dir[0]) return FAIL_USAGE(error, "--out-dir needs a folder's name");
    if (settings->out_dir && (source || report))
        return FAIL_USAGE(error, "--out-dir is for chains that both read and write images");
    if (settings->null && !settings->files_from) return FAIL_USAGE(error, "-0 is for --files-from");
    if (settings->skip_existing && !settings->out_dir)
        return FAIL_USAGE(error, "--skip-existing needs --out-dir DIR");
    if ((settings->files_from || settings->recursive || settings->shard.count) && !settings->out_dir &&
        (source || !report))
        return FAIL_USAGE(error, "--files-from, --recursive and --shard need --out-dir DIR, or a report");
    return STATUS_OK;
}

static Status check_paths(const Command *command, Error *error) {
    bool source = first_op(command)->kind == OP_SOURCE, report = last_op(command)->report != NULL;
    TRY(check_batch(&command->settings, source, report, error));
    if (source && report && command->path_count > 0)
        return FAIL_USAGE(error, "'%s': a chain from a source to a report takes no path", command->paths[0]);
    if (source && command->path_count > 1)
        return FAIL_USAGE(error, "%s reads no image, so it takes one path, the output",
                          first_op(command)->name);
    if (!report && !command->settings.out_dir && command->path_count > 2)
        return FAIL_USAGE(error, "'%s' is a third path; for many inputs, use --out-dir DIR", command->paths[2]);
    if (!report && command->settings.json)
        return FAIL_USAGE(error, "--json is for reports, such as info and sum");
    return STATUS_OK;
}

Status command_parse(Command *command, int count, char *const *words, Error *error) {
    *command = (Command){.settings = default_settings,
                         .parsed_at = clock_ms(),
                         .paths = calloc((size_t)count + 1, sizeof *command->paths)};
    if (!command->paths) return FAIL_MEMORY(error);
    Parser parser = {.command = command, .words = {words, words + count}};
    Status status = parse_words(&parser, error);
    if (status != STATUS_OK && parser.op) error_blame(error, parser.op->name);
    if (status != STATUS_OK || command->settings.help || command->settings.version) return status;
    TRY(check_paths(command, error));
    return settings_resolve(&command->settings, error);
}

Status command_prepare(Command *command, TellProgress tell, Error *error) {
    for (const Step *step = command->steps; step < command->steps + command->step_count; step++) {
        Status status = step->op->prepare ? step->op->prepare((void *)step->params, tell, error) : STATUS_OK;
        if (status != STATUS_OK) error_blame(error, step->op->name);
        TRY(status);
    }
    return STATUS_OK;
}

void command_free(Command *command) {
    for (int i = 0; i < command->step_count; i++) {
        operand_free(command->steps[i].operand);
        if (command->steps[i].op->release) command->steps[i].op->release((void *)command->steps[i].params);
        free((void *)command->steps[i].params);
    }
    free(command->paths);
    *command = (Command){0};
}
