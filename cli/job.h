/* Runs a command's chain on every image of one input. */
#pragma once

#include "cli/destination.h"
#include "cli/device.h"
#include "cli/timing.h"

/* What lasts from one job to the next. */
typedef struct {
    const Command *command;
    Device *device;
    Executor executor; /* its back end is set by the first image */
    TimeLog times;
} Runner;

Runner runner_open(const Command *command, Device *device);

/* `in` is NULL for a source, `out` for a report. `out` is committed and closed. */
Status run_job(Runner *runner, const char *in, Destination *out, Error *error);
