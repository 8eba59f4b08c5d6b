/* The options that belong to no one op or format. */
#pragma once

#include "cli/run/recipe.h"
#include "cli/run/settings.h"

/* What holds for the whole command. A member that is named like an option holds that option. */
typedef struct {
    Settings run;
    Pages page;
    bool no_auto_orient;
    int codec;
} CommandOptions;

/* What each chain may have its own of. */
typedef struct {
    const char *to, *out_dir, *format;
    bool in_place;
    Color background;
    FormatOptions for_format;
} ChainOptions;

/* What a table's options are stored in: CommandOptions, ChainOptions, or the latter's `for_format`. */
typedef enum { HELD_BY_COMMAND, HELD_BY_CHAIN, HELD_FOR_FORMAT } OptionHolder;

/* All tables of options but the ops', for parsing, help and completion. */
typedef struct {
    const char *title;
    const char *format; /* the one that the options belong to, or NULL */
    const Option *options;
    OptionHolder holder;
} OptionGroup;

/* Counts through the groups. Past the last one, `options` is NULL. */
OptionGroup option_group_at(int index);
