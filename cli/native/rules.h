/* Which ops, options and paths make sense together. */
#pragma once

#include "cli/native/command.h"

/* Returns the first usage error of a command whose words have all been read. */
Status check_command(const Command *command, Error *error);
