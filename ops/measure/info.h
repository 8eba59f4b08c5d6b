#pragma once

#include "ops/engine/op.h"

extern const Op info_op;

/* Whether this is `info --all`. The front end then adds what the file and its metadata say. */
bool is_info_of_all(const Op *op, const void *params);
