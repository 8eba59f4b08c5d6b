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

Status whole_finish(Stage *stage, Worker *worker, const Backend *backend, Error *error) {
    int64_t note = 0;
    bool has_note = stage->op->finish && stage->out.height > 0;
    if (has_note) TRY(backend->copy(worker->stream, &note, worker->note.data, sizeof note, error));
    TRY(backend->wait(worker->stream, error));
    return has_note ? stage->op->finish(stage, note, error) : STATUS_OK;
}
