/* Where the server listens: in a folder private to the user, with one socket for each CUDA_VISIBLE_DEVICES. */
#pragma once

#include <sys/un.h>

#include "cli/server/protocol.h"

Status server_address(bool create_folder, struct sockaddr_un *address, Error *error);

/* Returns the connection, or -1 if no server of this user answers in time. */
int call_server(char purpose, Greeting *greeting);

bool is_own_build(const uint8_t build[BUILD_ID_BYTES]);
