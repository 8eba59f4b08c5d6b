/* Whole messages over Unix sockets, with a descriptor attached if need be. */
#pragma once

#include "ops/core/numbers.h"

/* How long a server may stay silent before it is taken for frozen. */
enum { PATIENCE_MS = 2000 };

/* Asked each time that a socket's patience runs out. */
typedef bool (*KeepWaiting)(void);

/* Limits each send and receive on the socket. */
void set_patience(int socket, int milliseconds);

/* Each is false if the peer has gone, or with errno EAGAIN if patience has run out. `descriptor` is -1, or
 * NULL, for none. `keep_waiting` may be NULL. */
bool send_all(int socket, const void *data, size_t size, int descriptor, KeepWaiting keep_waiting);
bool receive_all(int socket, void *data, size_t size, int *descriptor, KeepWaiting keep_waiting);

bool peer_is_same_user(int socket);
/* Returns 0 if the system does not say. */
int peer_process(int socket);
