/* Tells the user of what was probably not meant, without changing what the command does. */
#pragma once

#include "cli/native/command.h"

/* Prints a warning for each word that is valid, but does not do what it seems to. */
void advise(const Command *command);

/* Prints a failure of the run, and the options that would help where the system's message names none. */
void print_error_with_advice(const Error *error);
