#pragma once

#include "cli/native/command.h"

/* Reads the images that the command's ops name, such as composite's FILE. command_free() frees them. */
Status load_companions(Command *command, Error *error);
