#include "cli/magick/script.h"

#include <stdlib.h>
#include <string.h>

#include "cli/magick/images/read.h"
#include "cli/magick/images/write.h"
#include "cli/magick/order.h"
#include "cli/magick/words/settings.h"
#include "cli/magick/words/table.h"

const char *const magick_commands[] = {"magick",  "convert",   "mogrify", "identify",
                                       "montage", "composite", "compare", NULL};

typedef struct {
    Script *script;
    char *const *next, *const *end;
    int depth;
    int opened[MAX_PARENTHESES]; /* the action of each '(' that is still open */
} Parser;

static const Word input_word = {
    "", "", parse_input_name, ARGUMENT(file), .role = ROLE_INPUT, .perform = read_images};
static const Word output_word = {
    "", "", parse_output_name, ARGUMENT(file), .role = ROLE_FREE, .perform = write_list};

static Status blame(Status status, const char *name, const char *value, Error *error) {
    if (status == STATUS_OK) return status;
    if (value) error_set(error, "'%s': %s", show_name(value).text, error->cause);
    error_blame(error, name);
    return status;
}

static Status parse_value(const Word *word, const char *text, Action *action, Error *error) {
    Option option = {word->name,   0,         word->value, word->parse,
                     word->offset, word->min, word->max,   word->choices};
    /* The parts of a name may be set apart, as in Dst_Over and north-east. */
    char joined[LONGEST_VALUE + 1];
    if (word->choices && copy_without(text, "_-", joined)) text = joined;
    return word->parse(&option, text, (char *)action + word->offset, error);
}

static Status parse_values(Parser *parser, const Word *word, Action *action, Error *error) {
    int needed = (word->value != NULL) + (word->second_value != NULL);
    if (parser->end - parser->next < needed)
        return blame(FAIL_USAGE(error, "it needs %s%s%s, and then the images' names", word->value,
                                needed > 1 ? " " : "", needed > 1 ? word->second_value : ""),
                     action->name, NULL, error);
    const char *text = word->value ? *parser->next++ : word->implied;
    if (text) TRY(blame(parse_value(word, text, action, error), action->name, text, error));
    if (word->second_value) {
        text = *parser->next++;
        TRY(blame(word->parse_second(NULL, text, action, error), action->name, text, error));
    }
    return word->check ? blame(word->check(action, error), action->name, text, error) : STATUS_OK;
}

static Status follow_parentheses(Parser *parser, const Action *action, Error *error) {
    Script *script = parser->script;
    if (action->role == ROLE_OPEN) {
        if (parser->depth == MAX_PARENTHESES)
            return FAIL_USAGE(error, "parentheses may be nested %d deep", MAX_PARENTHESES);
        parser->opened[parser->depth++] = script->count;
    } else if (action->role == ROLE_CLOSE) {
        if (parser->depth == 0) return FAIL_USAGE(error, "there is a ')' without its '('");
        const Style *outside = &script->actions[parser->opened[--parser->depth]].style;
        if (outside->restores_settings) script->style = *outside;
    }
    return STATUS_OK;
}

static Action action_of(const Script *script, const Word *word, const char *name) {
    return (Action){name,         word->role,    word->perform,    word->plan,
                    word->effect, script->style, word->is_for_list};
}

static Status add_name(Script *script, const Word *word, const char *name, Error *error) {
    Action *action = &script->actions[script->count++];
    *action = action_of(script, word, name);
    return blame(parse_value(word, name, action, error), name, NULL, error);
}

static bool is_option(const char *word) {
    return strcmp(word, "(") == 0 || strcmp(word, ")") == 0 ||
           ((word[0] == '-' || word[0] == '+') && word[1] && word[1] != '[');
}

static Status parse_word(Parser *parser, Error *error) {
    Script *script = parser->script;
    const char *name = *parser->next++;
    bool is_escaped = strcmp(name, "--") == 0 && parser->next < parser->end;
    if (is_escaped || !is_option(name))
        return add_name(script, &input_word, is_escaped ? *parser->next++ : name, error);
    const Word *word = word_named(name, script->command);
    if (!word)
        return blame(FAIL_USAGE(error,
                                "gpuimg does not support this option of %s; 'gpuimg magick -help' lists "
                                "those that it does",
                                magick_commands[script->command]),
                     name, NULL, error);
    script->style.revision++;
    Action action = action_of(script, word, name);
    TRY(parse_values(parser, word, &action, error));
    script->style = action.style;
    TRY(follow_parentheses(parser, &action, error));
    if (word->plan || word->perform) script->actions[script->count++] = action;
    return STATUS_OK;
}

static Status parse_words(Script *script, int count, char *const *words, Error *error) {
    bool has_output = script->command != COMMAND_MOGRIFY && script->command != COMMAND_IDENTIFY;
    Parser parser = {script, words, words + count - has_output};
    script->count = 0;
    while (parser.next < parser.end)
        TRY(parse_word(&parser, error));
    if (parser.depth > 0) return FAIL_USAGE(error, "there is a '(' without its ')'");
    if (!has_output) return STATUS_OK;
    if (count < 2 || is_option(words[count - 1]))
        return FAIL_USAGE(error, "a command needs an input, and ends with the output's name");
    return add_name(script, &output_word, words[count - 1], error);
}

/* mogrify and identify treat each file by itself, with the operators that stand before it. */
static Status check_ends_in_file(const Script *script, Error *error) {
    if (script->count == 0) return FAIL_USAGE(error, "%s needs a file", magick_commands[script->command]);
    for (const Action *action = script->actions; action < script->actions + script->count; action++)
        if (action->role == ROLE_OPEN)
            return FAIL_USAGE(error, "%s takes no parentheses", magick_commands[script->command]);
    const Action *last = &script->actions[script->count - 1];
    if (last->role == ROLE_INPUT) return STATUS_OK;
    return blame(FAIL_USAGE(error, "no file follows it; give the options first"), last->name, NULL, error);
}

Status script_parse(Script *script, MagickCommand command, int count, char *const *words, Error *error) {
    *script = (Script){command, calloc((size_t)count + 1, sizeof(Action)), .style = default_style};
    if (!script->actions) return FAIL_MEMORY(error);
    TRY(parse_words(script, count, words, error));
    if (command != COMMAND_MOGRIFY && command != COMMAND_IDENTIFY)
        return put_inputs_first(command, script->actions, script->count, error);
    TRY(check_ends_in_file(script, error));
    /* Here a setting also holds for the operators before it, so a second pass starts from the final ones. */
    script->style = with_later_settings(default_style, &script->style);
    return parse_words(script, count, words, error);
}

void script_free(Script *script) {
    free(script->actions);
    *script = (Script){0};
}
