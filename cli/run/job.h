/* Takes one input all the way: opens it, sends each of its images down the tree, and commits the results. */
#pragma once

#include "cli/run/state.h"

/* Set the job's members above `nodes`, and zero the rest. `*skipped` says that --skip-existing left nothing to
 * do. If the GPU fails or the image does not fit on it, the job starts again on the CPU where it can. */
Status run_job(Job *job, bool *skipped, Error *error);
