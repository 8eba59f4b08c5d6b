/* --out-dir: one chain over many files, each carried all the way by one of several lanes. */
#pragma once

#include "cli/run/batch/inputs.h"
#include "cli/run/job.h"

/* Prints its own messages. The lanes' times are averaged into `runner`. */
Status run_batch(Runner *runner, const InputList *inputs);
