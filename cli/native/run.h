#pragma once

#include "cli/native/command.h"

/* Runs a command and prints its errors. Device memory is left for the process's exit to free, which is faster.
 */
Status run_command(const Command *command);
