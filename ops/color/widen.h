/* Gives a picture more channels: gray becomes colour, and opaque alpha is added where there was none. */
#pragma once

#include "ops/engine/op.h"

/* Its parameter is an int, the channels of the result. */
extern const Op widen_op;

enum { NO_SOURCE_CHANNEL = -1 };

/* Which of a pixel's `from` channels gives channel `channel` of `to`. New alpha has none. */
SHARED_FN int source_channel(int channel, int from, int to) {
    if (to % 2 == 0 && channel == to - 1) return from % 2 == 0 ? from - 1 : NO_SOURCE_CHANNEL;
    return from >= 3 ? channel : 0;
}
