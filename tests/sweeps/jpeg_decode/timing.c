#include "tests/sweeps/jpeg_decode/timing.h"

#include <pthread.h>

#include "ops/core/clock.h"
#include "tests/sweeps/jpeg_decode/trial.h"

enum { BATCH_THREADS = 16, MAX_FILE_BYTES = 32 << 20, TIMED_MS = 100 };

/* A thread that decodes one file over and over, from pinned memory. */
typedef struct {
    Trial trial;
    const uint8_t *file;
    size_t size;
    int eighths;
    double deadline;
    int64_t decoded;
    Status status;
    Error error;
} Repeater;

static void *repeat(void *context) {
    Repeater *own = context;
    size_t at = 0, size = 0;
    own->decoded = 0;
    do {
        own->status = jpeg_split(own->file, own->size, own->eighths, &own->trial.params, &at, &size)
                          ? trial_decode(&own->trial, own->file + at, size, &own->error)
                          : FAIL(&own->error, "not split");
        own->decoded++;
    } while (own->status == STATUS_OK && clock_ms() < own->deadline);
    return NULL;
}

static Status time_threads(Repeater *repeaters, int count, double *ms_per_file, Error *error) {
    pthread_t threads[BATCH_THREADS];
    double start = clock_ms();
    for (int i = 0; i < count; i++) {
        repeaters[i].deadline = start + TIMED_MS;
        if (pthread_create(&threads[i], NULL, repeat, &repeaters[i]) != 0) abort();
    }
    int64_t decoded = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        decoded += repeaters[i].decoded;
    }
    *ms_per_file = (clock_ms() - start) / (double)decoded;
    for (int i = 0; i < count; i++) {
        Repeater *own = &repeaters[i];
        if (own->status != STATUS_OK) return FAIL(error, "%s", own->error.cause);
        if (i == count - 1) TRY(trial_check_pixels(&own->trial, own->file, own->size, own->eighths, error));
    }
    return STATUS_OK;
}

static Status time_scales(Repeater *repeaters, const char *path, Error *error) {
    for (int eighths = 8; eighths >= 1; eighths /= 2) {
        for (int i = 0; i < BATCH_THREADS; i++) {
            repeaters[i].eighths = eighths;
            repeaters[i].deadline = 0;
            repeat(&repeaters[i]); /* once, to allocate */
        }
        double alone = 0, batch = 0;
        TRY(time_threads(repeaters, 1, &alone, error));
        TRY(time_threads(repeaters, BATCH_THREADS, &batch, error));
        printf("%s at %d/8: %.3f ms alone, %.3f ms a file on %d threads\n", path, eighths, alone, batch,
               BATCH_THREADS);
    }
    return STATUS_OK;
}

Status time_file(const Backend *backend, const char *path, Error *error) {
    Buffer file = {backend->staging};
    TRY(buffer_reserve(&file, MAX_FILE_BYTES, error));
    FILE *stream = fopen(path, "rb");
    size_t size = stream ? fread(file.data, 1, MAX_FILE_BYTES, stream) : 0;
    Status status = stream && fclose(stream) == 0 ? STATUS_OK : FAIL(error, "cannot read it");
    Repeater repeaters[BATCH_THREADS];
    int opened = 0;
    while (status == STATUS_OK && opened < BATCH_THREADS) {
        repeaters[opened] = (Repeater){.file = file.data, .size = size};
        status = trial_open(&repeaters[opened].trial, backend, error);
        opened += status == STATUS_OK;
    }
    if (status == STATUS_OK) status = time_scales(repeaters, path, error);
    while (opened > 0)
        trial_close(&repeaters[--opened].trial);
    buffer_free(&file);
    return status;
}
