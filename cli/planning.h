#pragma once

#include "cli/command.h"
#include "formats/encoder.h"

/* Adds the command's steps to `plan`, then the stages that make the result fit `format`, which may be NULL. */
Status plan_command(const Command *command, const WriteFormat *format, Plan *plan, Error *error);
