/* Subcommands that are not ops. */
#pragma once

#include "cli/native/words.h"

typedef struct {
    const char *name, *summary, *arguments, *examples;
    const Option *options;
    /* `words` starts after the name. A failure is left in `error` for the caller to print. */
    Status (*run)(Words words, Error *error);
} Tool;

/* Ended by NULL. */
extern const Tool *const tool_table[];
extern const Tool bench_tool, devices_tool, generate_tool, magick_tool, serve_tool;

const Tool *tool_named(const char *name);
