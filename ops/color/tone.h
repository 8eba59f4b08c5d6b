/* Ops that map each colour sample through a curve, and leave alpha alone. */
#pragma once

#include "ops/engine/op.h"

extern const Op invert_op, gamma_op, normalize_op, equalize_op;
