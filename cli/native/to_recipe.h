/* Turns a parsed command into the recipe that the runner runs. */
#pragma once

#include "cli/native/command.h"

/* `recipe` starts zeroed, and borrows the command's strings. Call recipe_free() whatever the result. */
Status command_to_recipe(const Command *command, Recipe *recipe, Error *error);

/* Returns how many of the command's first paths are inputs. */
int input_path_count(const Command *command);
/* Returns OUT, for a command that takes it. */
const char *out_path(const Command *command);

/* Returns the format's name, if `path` is FORMAT:- for one that we write; else NULL. */
const char *format_of_stream(const char *path);
