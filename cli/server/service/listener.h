/* The server's main loop. It never calls the device, so it answers whatever the device is doing. */
#pragma once

#include "ops/engine/backend.h"

typedef struct {
    int socket;          /* already listening; the server removes its file when it stops */
    double idle_seconds; /* 0 to stay for ever */
    /* Runs on a thread of its own, while clients wait. */
    Status (*open_device)(const void *context, Backend *backend, Error *error);
    const void *context;
} ListenerOptions;

/* Serves until it is told to stop or has been idle too long, and its last client has finished.
 *
 * It also stops when a kernel of a client that has gone will not end, and then sets `has_abandoned_work`. Only
 * the end of the process, or an exec(), cancels such a kernel. Other threads still run when this returns. */
Status listener_run(const ListenerOptions *options, bool *has_abandoned_work, Error *error);
