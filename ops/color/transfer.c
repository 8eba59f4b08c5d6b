#include "ops/color/transfer.h"

#include "ops/color/lookup.h"

static uint32_t map_color(const Stage *stage, uint32_t value) {
    double share = (double)value / stage->in.maxval;
    bool to_linear = ((const TransferParams *)stage->params)->to_linear;
    return (uint32_t)((to_linear ? srgb_to_linear(share) : linear_to_srgb(share)) * stage->out.maxval + .5);
}

static uint32_t map_alpha(const Stage *stage, uint32_t value) {
    return rescale_sample(value, stage->in.maxval, stage->out.maxval);
}

static Status plan(Stage *stage, Error *error) {
    const Shape *in = &stage->in;
    stage->out =
        picture_shape(in->width, in->height, in->channels, ((const TransferParams *)stage->params)->maxval);
    stage->out.last_is_data = in->last_is_data;
    return stage_become_lookup(stage, map_color, map_alpha, error);
}

const Op transfer_op = {
    .name = "transfer", .kind = OP_ROWS, .params_size = sizeof(TransferParams), .plan = plan};
