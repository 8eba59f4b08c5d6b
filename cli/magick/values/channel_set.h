/* The channels that -channel names, as bits. Gray counts as red. */
#pragma once

#include "ops/core/option.h"

enum {
    CHANNELS_TOGETHER, /* the default: all of them, and by one curve where that is taken from the image */
    CHANNEL_RED = 1,
    CHANNEL_GREEN = 2,
    CHANNEL_BLUE = 4,
    CHANNEL_ALPHA = 8,
    CHANNELS_OF_COLOR = 7,
};

/* Stores an unsigned, from letters such as RGB or from names with commas between them. */
Status parse_channel_set(const Option *option, const char *text, void *field, Error *error);
