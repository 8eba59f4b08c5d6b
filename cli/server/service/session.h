/* The server's side of one client: a thread for each of its channels. */
#pragma once

#include <stdatomic.h>

#include "cli/server/service/loans.h"

/* What all sessions share with the listener. */
typedef struct {
    _Atomic(const Backend *) backend; /* NULL until the device has started */
    atomic_bool device_is_lost;
    int wake_up; /* an eventfd that makes the listener look again */
} Service;

typedef struct {
    Service *service;
    Loans loans;
    atomic_int channels;         /* the session may be freed once its client has gone and this is 0 */
    atomic_bool client_has_gone; /* its remaining requests are dropped */
} Session;

/* Serves the channel until it ends, and closes it. */
void session_add_channel(Session *session, int channel);
