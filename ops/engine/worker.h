/* What one thread needs to carry a band through a chain. */
#pragma once

#include "ops/engine/backend.h"

typedef struct {
    bool is_open;
    void *stream;
    Buffer staging; /* the band's way to and from a device with memory of its own */
    Buffer work[2]; /* stages read one and write the other, in turn */
    Buffer scratch, note;
    Buffer spill; /* on the host, for a band that went through a full card in pieces */
    Bytes encoded;
} Worker;

/* Takes a zeroed worker, or one that is already open. */
Status worker_open(Worker *worker, const Backend *backend, Error *error);
/* Frees the buffers that lie in the device's memory and hold no result. */
void worker_trim(Worker *worker);
void worker_close(Worker *worker, const Backend *backend);
