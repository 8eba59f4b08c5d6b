#pragma once

#include "ops/engine/backend.h"

/* Takes the user's lock, so that there is one server. Call it before starting the device, which is slow. */
Status listener_claim(Error *error);

/* Serves until it is told to stop or has been idle that long (0 for ever), and its last client has finished. */
Status listener_run(const Backend *backend, double idle_seconds, Error *error);
