#pragma once

#include "ops/arithmetic/reals.h"
#include "ops/engine/op.h"

/* Takes `low` to 0, and `low + span` to `top`. A span of 0 keeps the values. */
typedef struct {
    double low, span, top;
} Stretching;

typedef struct {
    int type; /* an index into the choices */
    Stretching range;
} CastParams;

extern const Op cast_op;

/* The division comes last, so that a result that is a half comes out as exactly that. */
SHARED_FN double stretched(double value, Stretching range) {
    return (value - range.low) * range.top / range.span;
}
