#include "cli/native/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "cli/native/suggest.h"

bool is_option(const char *word) {
    if (word[0] != '-' || word[1] == '\0') return false;
    bool is_negative_number = isdigit((unsigned char)word[word[1] == '.' ? 2 : 1]);
    return !is_negative_number || strcmp(word, "-0") == 0;
}

/* By name, or by letter if `name` is NULL. */
static const Option *find_option(const OptionScope *scopes, int scope_count, const char *name, char letter,
                                 const OptionScope **scope) {
    for (int i = 0; i < scope_count; i++) {
        *scope = &scopes[i];
        for (const Option *option = scopes[i].options; option && option->help; option++)
            if (name ? option->name && strcmp(option->name, name) == 0 : option->letter == letter)
                return option;
    }
    return NULL;
}

static Status unknown_option(const char *word, const char *name, const OptionScope *scopes, int scope_count,
                             Error *error) {
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < scope_count; i++)
        for (const Option *option = scopes[i].options; option && option->help; option++)
            if (option->name) suggestion_consider(&suggestion, option->name);
    if (suggestion.best)
        return FAIL_USAGE(error, "unknown option '%s'; did you mean --%s?", word, suggestion.best);
    return FAIL_USAGE(
        error, "unknown option '%s'; 'gpuimg --help options' and the op's --help list the options", word);
}

static Status apply(Words *words, const Option *option, const char *text, const OptionScope *scope,
                    Error *error) {
    if (!option->value && text) return FAIL_USAGE(error, "--%s takes no value", option->name);
    if (option->value && !text) {
        if (words->next == words->end)
            return FAIL_USAGE(error, "--%s needs a value: %s", option->name, option->value);
        text = *words->next++;
    }
    if (!scope->deferred) return option_store(option, text, scope->values, error);
    format_options_set(scope->deferred, option->name, text);
    return STATUS_OK;
}

Status take_option(Words *words, const OptionScope *scopes, int scope_count, const Option **taken,
                   Error *error) {
    const char *word = *words->next++, *equals = strchr(word, '=');
    const char *start = word + (word[1] == '-' ? 2 : 1);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const OptionScope *scope = NULL;
    if (word[1] == '-') {
        *taken = find_option(scopes, scope_count, name, 0, &scope);
        if (!*taken) return unknown_option(word, name, scopes, scope_count, error);
        return apply(words, *taken, equals ? equals + 1 : NULL, scope, error);
    }
    for (const char *letter = start; *letter; letter++) {
        const Option *option = find_option(scopes, scope_count, NULL, *letter, &scope);
        if (!option && strcmp(word, "-h") == 0) option = find_option(scopes, scope_count, "help", 0, &scope);
        if (!option) return unknown_option(word, name, scopes, scope_count, error);
        *taken = option;
        if (option->value) return apply(words, option, letter[1] ? letter + 1 : NULL, scope, error);
        TRY(apply(words, option, NULL, scope, error));
    }
    return STATUS_OK;
}

Status take_tool_words(Words words, OptionScope scope, Error *error) {
    const Option *argument = scope.options->name ? NULL : scope.options;
    while (words.next < words.end) {
        if (is_option(*words.next)) {
            const Option *taken = NULL;
            TRY(take_option(&words, &scope, 1, &taken, error));
            continue;
        }
        if (!argument) return FAIL_USAGE(error, "'%s' is an argument too many", *words.next);
        TRY(option_store(argument, *words.next++, scope.values, error));
        argument = NULL;
    }
    return STATUS_OK;
}
