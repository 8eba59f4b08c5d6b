/* Runs a chain that starts with a source, for each of its frames, with progress on a terminal. */
#pragma once

#include "cli/run/job.h"

Status run_source(Runner *runner, Destination *out, Error *error);

/* A TellProgress for command_prepare(). */
void show_preparation(int64_t done, int64_t total);
