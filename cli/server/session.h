/* The server's side of one client. */
#pragma once

#include <pthread.h>

#include "cli/server/protocol.h"
#include "cli/server/stock.h"

typedef struct {
    const Backend *backend;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t stream_ended;
    int streams;
    Block *blocks[MAX_BLOCKS];
    bool device_failed;
} Session;

/* Serves until the client goes, then takes back all that it held. False if the device is no longer sound. */
bool serve_client(int connection, const Backend *backend);

/* Carries out one stream's requests until its connection ends. */
void serve_stream(Session *session, int connection, Worker *worker);
