/* A back end whose device is the server's. A process has at most one. */
#pragma once

#include "ops/engine/backend.h"

/* False if no server of this build is up, or if it has no GPU and one is needed. */
bool server_open_backend(bool needs_gpu, Backend *backend);
