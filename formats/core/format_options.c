#include "formats/core/format_options.h"

#include <string.h>

static int index_of(const FormatOptions *options, const char *name) {
    int index = 0;
    while (index < options->count && strcmp(options->given[index].name, name) != 0)
        index++;
    return index;
}

void format_options_set(FormatOptions *options, const char *name, const char *text) {
    int index = index_of(options, name);
    if (index == MAX_FORMAT_OPTIONS) return; /* all formats together have fewer names */
    options->given[index] = (GivenOption){name, text};
    options->count += index == options->count;
}

bool format_options_have(const FormatOptions *options, const char *name) {
    return index_of(options, name) < options->count;
}

Status format_options_parse(const FormatOptions *options, const Option *table, void *params, Error *error) {
    for (const GivenOption *given = options->given; given < options->given + options->count; given++) {
        const Option *option = option_named(table, given->name);
        if (option) TRY(option_store(option, given->text, params, error));
    }
    return STATUS_OK;
}
