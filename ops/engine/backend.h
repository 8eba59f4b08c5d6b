/* A device, as the executor sees it. */
#pragma once

#include "ops/engine/op.h"

typedef Status (*TimedWork)(void *context, Error *error);

typedef struct Backend Backend;
struct Backend {
    char name[128];
    int64_t band_bytes; /* the size of band that suits it */
    int max_workers;    /* more than this only add set-up cost */
    const Memory *memory;
    const Memory *staging; /* host memory for copies to and from `memory`; NULL if that is the host's */
    Isa isa;

    /* Work on one stream happens in order, and may be unfinished until wait() returns. */
    Status (*open_stream)(void **stream, Error *error);
    void (*close_stream)(void *stream);
    Status (*copy)(void *stream, void *to, const void *from, int64_t size, Error *error);
    Status (*run)(const Backend *backend, const Band *band, Error *error);
    Status (*wait)(void *stream, Error *error);

    /* For benchmarks: empties the caches, then times what `work` does or puts on the stream. */
    Status (*time_cold)(void *stream, TimedWork work, void *context, double *ms, Error *error);
    /* Optional: makes host memory as quick to copy as `staging`, or undoes that. */
    void (*pin)(void *block, int64_t size, bool pinned);
};

/* The CPU, using no instruction set above `isa`. */
Backend cpu_backend(Isa isa);
