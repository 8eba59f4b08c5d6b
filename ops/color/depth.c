#include "ops/color/depth.h"

#include "ops/color/lookup.h"

static const Option options[] = {
    {.value = "MAXVAL",
     .parse = parse_integer,
     .offset = offsetof(DepthParams, maxval),
     .min = 1,
     .max = MAX_MAXVAL,
     .help = "the new value of white: 255 for 8 bits, 65535 for 16"},
    {0},
};

static uint32_t rescale(const Stage *stage, uint32_t value) {
    return rescale_sample(value, stage->in.maxval, stage->out.maxval);
}

static Status plan(Stage *stage, Error *error) {
    uint32_t maxval = (uint32_t)((const DepthParams *)stage->params)->maxval;
    stage->out = picture_shape(stage->in.width, stage->in.height, stage->in.channels, maxval);
    stage->is_identity = maxval == stage->in.maxval;
    return stage->is_identity ? STATUS_OK : stage_become_lookup(stage, rescale, rescale, error);
}

const Op depth_op = {
    .name = "depth",
    .summary = "Rescale the samples to another maxval",
    .examples = "gpuimg depth 65535 in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(DepthParams),
    .plan = plan,
};
