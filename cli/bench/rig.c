#include "cli/bench/rig.h"

#include <stdlib.h>

enum { MAX_RUNS = 64, COPY_RUNS = 9 };

Status rig_open(Rig *rig, const Backend *backend, Error *error) {
    Buffer empty = {.memory = backend->memory};
    *rig = (Rig){.backend = backend, .in = empty, .out = empty, .table = empty, .scratch = empty};
    return backend->open_stream(&rig->stream, error);
}

void rig_close(Rig *rig) {
    buffer_free(&rig->in);
    buffer_free(&rig->out);
    buffer_free(&rig->table);
    buffer_free(&rig->scratch);
    if (rig->stream) rig->backend->close_stream(rig->stream);
}

static Status upload(Rig *rig, Buffer *to, const void *from, int64_t size, Error *error) {
    TRY(buffer_reserve(to, size, error));
    if (size > 0) TRY(rig->backend->copy(rig->stream, to->data, from, size, error));
    return rig->backend->wait(rig->stream, error);
}

Status rig_load(Rig *rig, const Stage *stage, const void *pixels, Error *error) {
    RowRange out_rows = all_rows(&stage->out);
    TRY(upload(rig, &rig->in, pixels, image_bytes(&stage->in), error));
    TRY(upload(rig, &rig->table, stage->table, stage->table_bytes, error));
    TRY(buffer_reserve(&rig->out, stage_out_bytes(stage, out_rows), error));
    rig->band = (Band){.stage = stage,
                       .in = rig->in.data,
                       .in_rows = all_rows(&stage->in),
                       .out = rig->out.data,
                       .out_rows = out_rows,
                       .table = rig->table.data,
                       .scratch = &rig->scratch,
                       .stream = rig->stream};
    return STATUS_OK;
}

Status rig_run(void *rig, Error *error) {
    const Rig *loaded = rig;
    return loaded->backend->run(loaded->backend, &loaded->band, error);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

Status rig_measure(const Rig *rig, TimedWork work, void *context, int runs, Measurement *result, Error *error) {
    double ms[MAX_RUNS];
    runs = (int)clamp64(runs, 1, MAX_RUNS);
    TRY(work(context, error));
    for (int i = 0; i < runs; i++)
        TRY(rig->backend->time_cold(rig->stream, work, context, &ms[i], error));
    qsort(ms, (size_t)runs, sizeof *ms, compare_doubles);
    *result = (Measurement){ms[runs / 2], ms[0], ms[runs - 1]};
    return STATUS_OK;
}

typedef struct {
    Rig *rig;
    int64_t size;
} Copy;

static Status copy_within(void *context, Error *error) {
    const Copy *copy = context;
    return copy->rig->backend->copy(copy->rig->stream, copy->rig->out.data, copy->rig->in.data, copy->size,
                                    error);
}

Status rig_copy_rate(Rig *rig, int64_t size, double *bytes_per_second, Error *error) {
    TRY(buffer_reserve(&rig->in, size, error));
    TRY(buffer_reserve(&rig->out, size, error));
    Measurement time;
    TRY(rig_measure(rig, copy_within, &(Copy){rig, size}, COPY_RUNS, &time, error));
    *bytes_per_second = 2e3 * (double)size / time.median;
    return STATUS_OK;
}
