/* One shipped stage, run by itself on a whole image that is already on the device. */
#pragma once

#include "ops/engine/executor.h"

typedef struct {
    Executor executor; /* spreads a row op over the CPU's threads */
    Worker worker;
    Buffer in, out, table;
    Plan *plan;
    Band band;
} Rig;

typedef struct {
    double median, fastest, slowest; /* in milliseconds */
} Measurement;

enum { MAX_RUNS = 64 };

/* Call rig_close() whatever the result. */
Status rig_open(Rig *rig, const Backend *backend, int threads, Error *error);
void rig_close(Rig *rig);

/* For a plan of one stage: allocates. */
Status rig_prepare(Rig *rig, Plan *plan, Error *error);
/* `pixels` is the stage's input, in a host Buffer. The CPU uses it where it is. */
Status rig_upload(Rig *rig, const uint8_t *pixels, Error *error);
/* A TimedWork whose context is the rig. */
Status rig_run(void *rig, Error *error);
Status rig_wait(Rig *rig, Error *error);
int64_t rig_result_bytes(const Rig *rig);
Status rig_download(Rig *rig, Buffer *result, Error *error);

/* Times `runs` runs with cold caches. The caller warms up. */
Status rig_measure(const Rig *rig, TimedWork work, void *context, int runs, Measurement *result, Error *error);
/* Sorts `ms`. */
Measurement summarise(double *ms, int runs);

/* Bytes read plus written per second by a copy of `size` bytes within the device. It spoils what was loaded. */
Status rig_copy_rate(Rig *rig, int64_t size, double *bytes_per_second, Error *error);
