#pragma once

#include "ops/engine/op.h"

/* A reduction that has every row read, and does nothing with it. Its findings are the inputs that fail. */
extern const Op verify_op;
