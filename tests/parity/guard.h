/* A back end that watches another: it poisons each stage's output first, so that a byte left unwritten shows,
 * and fails if a byte beside the output changes. For one thread only. */
#pragma once

#include "ops/engine/backend.h"

typedef struct {
    Backend base;
    const Backend *watched;
} GuardedBackend;

GuardedBackend guard_backend(const Backend *watched);
