/* The ops that the command line offers. */
#pragma once

#include "ops/engine/op.h"

/* In the order of the help, ended by NULL. */
extern const Op *const op_table[];

const Op *op_named(const char *name);
