/* Options that belong to formats, such as --quality. They are kept as typed until a result's format is known,
 * and then parsed by that format's own table. */
#pragma once

#include "ops/core/option.h"

enum { MAX_FORMAT_OPTIONS = 24 };

typedef struct {
    const char *name; /* without dashes */
    const char *text; /* NULL for a flag */
} GivenOption;

/* The strings are borrowed. */
typedef struct {
    GivenOption given[MAX_FORMAT_OPTIONS];
    int count;
} FormatOptions;

/* A repeated option replaces its earlier value. */
void format_options_set(FormatOptions *options, const char *name, const char *text);
bool format_options_have(const FormatOptions *options, const char *name);

/* Stores in `params` the given options that `table` has, and passes over the others. `table` may be NULL. */
Status format_options_parse(const FormatOptions *options, const Option *table, void *params, Error *error);
