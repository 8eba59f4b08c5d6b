/* One shipped stage, run by itself on a whole image that is already on the device. */
#pragma once

#include "ops/engine/executor.h"

typedef struct {
    Executor executor; /* spreads a row op over the CPU's threads */
    Worker worker;
    Buffer in, out, table;
    Plan *plan;
    Band band;
} TimedStage;

typedef struct {
    double median, fastest, slowest; /* in milliseconds */
} Measurement;

enum { MAX_RUNS = 64 };

/* Call timed_stage_close() whatever the result. */
Status timed_stage_open(TimedStage *timed, const Backend *backend, int threads, Error *error);
void timed_stage_close(TimedStage *timed);

/* For a plan of one stage: allocates. */
Status timed_stage_prepare(TimedStage *timed, Plan *plan, Error *error);
/* `pixels` is the stage's input, in a host Buffer. The CPU uses it where it is. */
Status timed_stage_upload(TimedStage *timed, const uint8_t *pixels, Error *error);
/* A TimedWork whose context is the TimedStage. */
Status timed_stage_run(void *timed, Error *error);
Status timed_stage_wait(TimedStage *timed, Error *error);
int64_t timed_stage_result_bytes(const TimedStage *timed);
Status timed_stage_download(TimedStage *timed, Buffer *result, Error *error);

/* Times `runs` runs with cold caches. The caller warms up. */
Status timed_stage_measure(const TimedStage *timed, TimedWork work, void *context, int runs,
                           Measurement *result, Error *error);
/* Sorts `ms`. */
Measurement summarise(double *ms, int runs);

/* Bytes read plus written per second by a copy of `size` bytes within the device. It spoils what was loaded. */
Status timed_stage_copy_rate(TimedStage *timed, int64_t size, double *bytes_per_second, Error *error);
