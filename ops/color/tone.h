/* Ops that map each colour sample through a curve, and leave alpha alone. */
#pragma once

#include "ops/engine/op.h"

/* Its parameter is a double. */
extern const Op gamma_op;

/* A step gives these no parameters. */
extern const Op invert_op, normalize_op, equalize_op;
