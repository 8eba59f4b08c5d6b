#include <stdio.h>
#include <string.h>

#include "ops/core/clock.h"
#include "ops/core/pool.h"
#include "ops/engine/backend.h"

/* An input and an output band together stay in a core's level 2 cache. */
enum { CPU_BAND_BYTES = 384 << 10 };

static Status open_stream(void **stream, Error *error) {
    *stream = NULL;
    return STATUS_OK;
}

static void close_stream(void *stream) {}

static Status copy(void *stream, void *to, const void *from, int64_t size, Error *error) {
    memcpy(to, from, (size_t)size);
    return STATUS_OK;
}

static Status run(const Backend *backend, const Band *band, Error *error) {
    const BandFunction *variant = &band->stage->op->cpu[backend->isa];
    while (!*variant)
        variant--;
    return (*variant)(band, error);
}

static Status wait_for_stream(void *stream, Error *error) {
    return STATUS_OK;
}

/* Reading, not writing, leaves no dirty lines for the timed work to pay for. */
static Status time_cold(void *stream, TimedWork work, void *context, double *ms, Error *error) {
    enum { CACHE_LINE = 64, LARGER_THAN_CACHE = 128 << 20 };
    static Buffer ballast = {.memory = &host_memory};
    if (!ballast.data) {
        TRY(buffer_reserve(&ballast, LARGER_THAN_CACHE, error));
        memset(ballast.data, 1, LARGER_THAN_CACHE);
    }
    for (int64_t at = 0; at < LARGER_THAN_CACHE; at += CACHE_LINE)
        (void)((volatile uint8_t *)ballast.data)[at];
    double start = clock_ms();
    TRY(work(context, error));
    *ms = clock_ms() - start;
    return STATUS_OK;
}

Backend cpu_backend(Isa isa) {
    Backend backend = {.band_bytes = CPU_BAND_BYTES,
                       .max_workers = MAX_THREADS,
                       .memory = &host_memory,
                       .isa = isa,
                       .open_stream = open_stream,
                       .close_stream = close_stream,
                       .copy = copy,
                       .run = run,
                       .wait = wait_for_stream,
                       .time_cold = time_cold};
    snprintf(backend.name, sizeof backend.name, "CPU (%s)", isa_names[isa]);
    return backend;
}
