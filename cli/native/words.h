/* Reads options from the words of a command line, by their tables. */
#pragma once

#include "formats/core/format_options.h"

typedef struct {
    char *const *next, *const *end;
} Words;

/* A table of options and the struct that they are stored in. `options` may be NULL. */
typedef struct {
    const Option *options;
    void *values;
    FormatOptions *deferred; /* in place of `values`, for options that are kept as typed */
} OptionScope;

bool is_option(const char *word);

/* Takes the next word, which is an option, and its value if it has one. Earlier scopes are tried first.
 * `*taken` becomes the option, or the last of several letters in one word. */
Status take_option(Words *words, const OptionScope *scopes, int scope_count, const Option **taken,
                   Error *error);

/* Takes all the words of a tool: options, and one argument if its table starts with one. */
Status take_tool_words(Words words, OptionScope scope, Error *error);
