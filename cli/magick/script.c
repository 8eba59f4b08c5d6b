#include "cli/magick/script.h"

#include <stdlib.h>
#include <string.h>

#include "cli/magick/escapes/expand.h"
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
    const char *filled_in; /* replaces the next value */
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

/* Only the plain command fills in escapes. Names and keys stay as typed, so that any that is not supported is
 * refused at once. */
static bool can_wait_for_image(const Parser *parser, const Word *word, const char *text) {
    return parser->script->command == COMMAND_MAGICK && word->role != ROLE_FREE && !word->choices &&
           !strchr(word->value, '=') && has_escape(text);
}

static Status parse_first_value(Parser *parser, const Word *word, Action *action, Error *error) {
    char *const *place = parser->next++;
    const char *text = parser->filled_in ? parser->filled_in : *place;
    Action tried = *action;
    Status status = parse_value(word, text, &tried, error);
    if (status != STATUS_OK && !parser->filled_in && can_wait_for_image(parser, word, text)) {
        *error = (Error){0};
        action->late_word = place - 1;
        action->role = ROLE_OPERATOR;
        status = parse_pattern(NULL, text, &(const char *){NULL}, error);
    } else {
        *action = tried;
    }
    parser->filled_in = NULL;
    return blame(status, action->name, text, error);
}

static Status parse_values(Parser *parser, const Word *word, Action *action, Error *error) {
    int needed = (word->value != NULL) + (word->second_value != NULL);
    if (parser->end - parser->next < needed)
        return blame(FAIL_USAGE(error, "it needs %s%s%s, and then the images' names", word->value,
                                needed > 1 ? " " : "", needed > 1 ? word->second_value : ""),
                     action->name, NULL, error);
    const char *text = word->value ? *parser->next : word->implied;
    if (word->value)
        TRY(parse_first_value(parser, word, action, error));
    else if (text)
        TRY(blame(parse_value(word, text, action, error), action->name, text, error));
    if (word->second_value) {
        text = *parser->next++;
        TRY(blame(word->parse_second(NULL, text, action, error), action->name, text, error));
    }
    return word->check && !action->late_word ? blame(word->check(action, error), action->name, text, error)
                                             : STATUS_OK;
}

static int nesting_of(const Action *action) {
    return (action->role == ROLE_OPEN) - (action->role == ROLE_CLOSE);
}

/* Returns the last '(' that is still open. */
static const Action *open_parenthesis(const Script *script) {
    const Action *action = script->actions + script->count;
    for (int open = 0; open < 1; open += nesting_of(action))
        action--;
    return action;
}

static Status follow_parentheses(Parser *parser, const Action *action, Error *error) {
    Script *script = parser->script;
    if (action->role == ROLE_OPEN) {
        if (parser->depth == MAX_PARENTHESES)
            return FAIL_USAGE(error, "parentheses may be nested %d deep", MAX_PARENTHESES);
        parser->depth++;
    } else if (action->role == ROLE_CLOSE) {
        if (parser->depth == 0) return FAIL_USAGE(error, "there is a ')' without its '('");
        parser->depth--;
        const Style *outside = &open_parenthesis(script)->style;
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
    if (word->plan || word->perform || action.late_word) script->actions[script->count++] = action;
    return STATUS_OK;
}

/* Reads on to the end, and keeps the first `kept` actions. */
static Status parse_words(Parser parser, int kept, Error *error) {
    Script *script = parser.script;
    bool has_output = script->command != COMMAND_MOGRIFY && script->command != COMMAND_IDENTIFY;
    parser.end = script->words + script->word_count - has_output;
    for (script->count = 0; script->count < kept; script->count++)
        parser.depth += nesting_of(&script->actions[script->count]);
    while (parser.next < parser.end)
        TRY(parse_word(&parser, error));
    if (parser.depth > 0) return FAIL_USAGE(error, "there is a '(' without its ')'");
    if (!has_output) return STATUS_OK;
    if (script->word_count < 2 || is_option(*parser.end))
        return FAIL_USAGE(error, "a command needs an input, and ends with the output's name");
    return add_name(script, &output_word, *parser.end, error);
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
    *script =
        (Script){command, calloc((size_t)count + 1, sizeof(Action)), .style = default_style, words, count};
    if (!script->actions) return FAIL_MEMORY(error);
    TRY(parse_words((Parser){script, words}, 0, error));
    if (command != COMMAND_MOGRIFY && command != COMMAND_IDENTIFY)
        return put_inputs_first(command, script->actions, script->count, error);
    TRY(check_ends_in_file(script, error));
    /* Here a setting also holds for the operators before it, so a second pass starts from the final ones. */
    script->style = with_later_settings(default_style, &script->style);
    return parse_words((Parser){script, words}, 0, error);
}

Status script_resume(Script *script, int index, const Action *late, const char *value, Error *error) {
    script->style = late->style;
    TRY(parse_words((Parser){script, late->late_word, .filled_in = value}, index, error));
    return put_inputs_first(script->command, script->actions, script->count, error);
}

void script_free(Script *script) {
    free(script->actions);
    *script = (Script){0};
}
