/* Runs a chain on an image in memory. */
#pragma once

#include "ops/engine/executor.h"

typedef struct {
    const char *chain;
    Shape shape;
    const uint8_t *pixels;
    bool in_order; /* read and write as pipes do */
} Trial;

/* `result` gets the output's pixels, or the report's text. */
Status run_trial(const Trial *trial, Executor *executor, Bytes *result, Error *error);
