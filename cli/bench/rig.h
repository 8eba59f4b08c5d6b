/* One shipped stage, run by itself on a whole image that is already on the card. */
#pragma once

#include "ops/core/backend.h"

typedef struct {
    const Backend *backend;
    void *stream;
    Buffer in, out, table, scratch;
    Band band;
} Rig;

typedef struct {
    double median, fastest, slowest; /* in milliseconds */
} Measurement;

/* Call rig_close() whatever the result. */
Status rig_open(Rig *rig, const Backend *backend, Error *error);
void rig_close(Rig *rig);

/* `pixels` is the stage's input, in host memory. */
Status rig_load(Rig *rig, const Stage *stage, const void *pixels, Error *error);
/* A TimedWork whose context is the rig. */
Status rig_run(void *rig, Error *error);

/* Warms up once, then times `runs` runs with cold caches. */
Status rig_measure(const Rig *rig, TimedWork work, void *context, int runs, Measurement *result, Error *error);

/* Bytes read plus written per second by a copy of `size` bytes within the device. It spoils what was loaded. */
Status rig_copy_rate(Rig *rig, int64_t size, double *bytes_per_second, Error *error);
