/* Where servers listen: in a folder private to the user, with a socket for each build and choice of cards. */
#pragma once

#include <sys/un.h>

#include "cli/server/protocol.h"

typedef struct sockaddr_un Address;

/* A user runs a foreground server with `gpuimg serve`. A command starts a background one. */
typedef enum { SERVER_FOREGROUND, SERVER_BACKGROUND } ServerKind;

/* Fails if the folder is missing or is not private. */
Status server_address(ServerKind kind, bool create_folder, Address *address, Error *error);

/* Appends the Address of each socket for the same cards, whatever its kind and build. */
void list_server_addresses(Bytes *addresses);

/* Sets `listener` to a new socket that listens there, or to -1 if a server already does. Of many processes that
 * try at once, one gets the socket and the others can connect to it straight away. */
Status listen_at(const Address *address, int *listener, Error *error);

/* Connects and says hello. Returns -1 if no server of this user listens there. */
int call_server(const Address *address, char purpose);

/* False if the server has gone, or with errno EAGAIN if it does not answer. */
bool receive_greeting(int connection, Greeting *greeting);
