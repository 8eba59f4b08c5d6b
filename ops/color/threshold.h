/* Makes each colour sample black or white. */
#pragma once

#include "ops/engine/op.h"

typedef enum { THRESHOLD_VALUE, THRESHOLD_PERCENT, THRESHOLD_OTSU, THRESHOLD_SAUVOLA } ThresholdKind;

typedef struct {
    ThresholdKind kind;
    double number; /* V or P */
} Level;

typedef struct {
    Level level;
    int64_t window; /* 0 unless given */
    double k;       /* NaN unless given */
} ThresholdParams;

extern const Op threshold_op;
