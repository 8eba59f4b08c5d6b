#include "ops/engine/worker.h"

Status worker_open(Worker *worker, const Backend *backend, Error *error) {
    if (worker->is_open) return STATUS_OK;
    TRY(backend->open_stream(&worker->stream, error));
    worker->staging.memory = backend->staging;
    worker->work[0].memory = worker->work[1].memory = backend->memory;
    worker->scratch.memory = worker->note.memory = backend->memory;
    worker->spill.memory = &host_memory;
    worker->is_open = true;
    return STATUS_OK;
}

void worker_trim(Worker *worker) {
    buffer_free(&worker->work[0]);
    buffer_free(&worker->work[1]);
    buffer_free(&worker->scratch);
}

void worker_close(Worker *worker, const Backend *backend) {
    if (!worker->is_open) return;
    buffer_free(&worker->staging);
    buffer_free(&worker->spill);
    worker_trim(worker);
    buffer_free(&worker->note);
    bytes_free(&worker->encoded);
    backend->close_stream(worker->stream);
    worker->is_open = false;
}
