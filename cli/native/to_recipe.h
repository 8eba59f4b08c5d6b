/* Turns a parsed command into the recipe that the runner runs. */
#pragma once

#include "cli/native/command.h"

/* `recipe` starts zeroed, and borrows the command's strings. Call recipe_free() whatever the result. */
Status command_to_recipe(const Command *command, Recipe *recipe, Error *error);
