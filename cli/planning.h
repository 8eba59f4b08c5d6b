#pragma once

#include "cli/command.h"
#include "formats/encoder.h"

/* Adds to `plan` what turns the input upright, the command's steps, and what makes the result fit `format`,
 * which may be NULL. */
Status plan_command(const Command *command, int orientation, const WriteFormat *format, Plan *plan,
                    Error *error);
