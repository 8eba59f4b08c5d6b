#include "ops/engine/whole.h"

Band whole_band(const Stage *stage, Worker *worker, int threads) {
    return (Band){.stage = stage,
                  .in_rows = all_rows(&stage->in),
                  .out_rows = all_rows(&stage->out),
                  .scratch = &worker->scratch,
                  .stream = worker->stream,
                  .threads = threads};
}

Status whole_start(Band *band, Worker *worker, const Backend *backend, Error *error) {
    if (band->stage->out.height == 0) return STATUS_OK;
    TRY(buffer_reserve(&worker->note, NOTE_BYTES, error));
    band->note = (int64_t *)worker->note.data;
    return backend->run(backend, band, error);
}

/* A copy into memory that is not pinned would hold up the CUDA calls of every other thread until it is done. */
static Status fetch_note(Worker *worker, const Backend *backend, int64_t *note, Error *error) {
    Buffer *on_host = backend->staging ? &worker->staging : &worker->note;
    if (backend->staging) {
        TRY(buffer_reserve(on_host, sizeof *note, error));
        TRY(backend->copy(worker->stream, on_host->data, worker->note.data, sizeof *note, error));
    }
    TRY(backend->wait(worker->stream, error));
    *note = *(const int64_t *)on_host->data;
    return STATUS_OK;
}

Status whole_finish(Stage *stage, Worker *worker, const Backend *backend, Error *error) {
    if (!stage->op->finish || stage->out.height == 0) return backend->wait(worker->stream, error);
    int64_t note = 0;
    TRY(fetch_note(worker, backend, &note, error));
    return stage->op->finish(stage, note, error);
}
