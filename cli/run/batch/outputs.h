/* Where the results of a batch go. */
#pragma once

#include <limits.h>

#include "cli/run/batch/inputs.h"

/* Cut short, and so refused when it is opened, if it is too long. */
void output_path(const InputList *list, int64_t index, const Settings *settings, char path[PATH_MAX + 1]);

/* Refuses two inputs with one output, and an output that would replace any input. */
Status check_outputs(const InputList *list, const Settings *settings, Error *error);

Status make_parent_folders(const char *path, Error *error);

bool is_same_file(const char *a, const char *b);
