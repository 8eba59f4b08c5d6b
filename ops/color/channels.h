/* Forces a layout of channels. */
#pragma once

#include "ops/engine/op.h"

typedef enum { CHANNELS_GRAY, CHANNELS_GRAY_ALPHA, CHANNELS_RGB, CHANNELS_RGBA } ChannelSet;

typedef struct {
    ChannelSet set;
} ChannelsParams;

extern const Op channels_op;
