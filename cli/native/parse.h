/* Reads the words of a command line into a Command. */
#pragma once

#include "cli/native/command.h"

/* `words` leaves out the program's name and must outlive the command. After --help or --version, the rest may
 * be incomplete. Call command_free() whatever the result. */
Status command_parse(Command *command, int count, char *const *words, Error *error);
