#pragma once

extern "C" {
#include "ops/engine/backend.h"
}

// The back end's time_cold(), by events on the stream. For one thread at a time.
Status time_cold(void *stream, TimedWork work, void *context, double *ms, Error *error);
