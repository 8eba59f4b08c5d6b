/* What happens before any image is read: the inputs are listed, and their results' names and options are
 * checked. */
#pragma once

#include "cli/run/state.h"

/* Lists the inputs of the run's recipe, from `paths` and the settings; with no path, standard input is the one.
 * In a batch it then claims every name that is known, so that a clash is a usage error that costs nothing. */
Status gather_inputs(Run *run, const char *const *paths, int path_count, InputList *inputs, Error *error);
