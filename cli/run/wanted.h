/* Works out what --skip-existing leaves to do. */
#pragma once

#include "cli/run/state.h"

/* Fills in `run->is_made`, once, before any job starts. */
Status find_made_leaves(Run *run, Error *error);

/* Sets `is_wanted` for each node of the job that leads to something that is still to be made. */
Status mark_wanted_nodes(Job *job, Error *error);
