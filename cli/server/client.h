/* A back end whose device is the server's. A process has at most one. */
#pragma once

#include "cli/server/client/link.h"
#include "ops/engine/backend.h"

/* For a link whose state is SERVER_READY, with the greeting that said so. */
Backend server_backend(const Greeting *greeting);
