#include "ops/color/channels.h"

#include "ops/color/conform.h"
#include "ops/color/flatten.h"
#include "ops/engine/planner.h"

static const char *const set_names[] = {"gray", "graya", "rgb", "rgba", NULL};

static const Option options[] = {
    {.value = "gray|graya|rgb|rgba",
     .parse = parse_choice,
     .offset = offsetof(ChannelsParams, set),
     .choices = set_names,
     .help = "the channels of the result; a is alpha"},
    {0},
};

static Status expand(Plan *plan, const Step *step, Error *error) {
    ChannelSet set = ((const ChannelsParams *)step->params)->set;
    const Shape *in = &plan->shape;
    if (set == CHANNELS_RGB) TRY(plan_add(plan, (Step){&flatten_op}, error));
    return plan_conform(plan, picture_shape(in->width, in->height, (int)set + 1, in->maxval), error);
}

const Op channels_op = {
    .name = "channels",
    .summary = "Force gray or RGB, with or without alpha",
    .details = "Alpha that goes is flattened on --background, and alpha that comes is opaque.",
    .examples = "gpuimg channels rgba in.pgm out.png",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ChannelsParams),
    .expand = expand,
};
