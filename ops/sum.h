#pragma once

#include "ops/core/op.h"

/* A band's result. Without --channels, the total may be spread over the entries in any way. */
typedef struct {
    uint64_t channels[MAX_CHANNELS];
} SumPartial;

typedef struct {
    bool by_channel;
    SumPartial result;
} SumParams;

extern const Op sum_op;
