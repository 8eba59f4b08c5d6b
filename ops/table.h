/* The ops that users can name. */
#pragma once

#include "ops/engine/op_group.h"

/* In the order of the help, and ended by NULL. */
extern const OpGroup *const op_groups[];

/* Counts through all groups. Returns NULL past the last op. */
const Op *op_at(int index);

/* Returns NULL if there is no op of that name. */
const Op *op_named(const char *name);
