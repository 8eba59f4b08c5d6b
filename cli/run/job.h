/* Runs a command's chain on every image of one input. */
#pragma once

#include "cli/native/timing.h"
#include "cli/run/batch/budget.h"
#include "cli/run/destination.h"
#include "cli/run/device.h"
#include "formats/core/decoder.h"

/* What lasts from one job to the next. */
typedef struct {
    const Command *command;
    Device *device;
    Budget *budget;    /* optional, shared with other runners */
    Executor executor; /* its back end is set by each image */
    bool retries_on_cpu;
    int64_t images_done; /* of this job */
    int64_t frame;       /* of a source */
    TimeLog times;
} Runner;

Runner runner_open(const Command *command, Device *device, int threads);
/* Frees its buffers. It may still be used. */
void runner_trim(Runner *runner);

/* Runs a plan on the device that suits it, and logs the time. */
Status runner_execute(Runner *runner, Plan *plan, RowReader *reader, RowWriter *writer, Error *error);

/* Takes the decoder's current image all the way, in bands. `decoder` is NULL for a source, `out` for a report.
 */
Status run_image(Runner *runner, const char *in, Decoder *decoder, Destination *out, Error *error);

/* `in` is NULL for a source. `out` is committed and closed. */
Status run_job(Runner *runner, const char *in, Destination *out, Error *error);
