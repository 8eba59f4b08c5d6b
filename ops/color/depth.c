#include "ops/color/depth.h"

#include <strings.h>

#include "ops/color/lookup.h"

static Status parse_depth(const Option *option, const char *text, void *field, Error *error) {
    const char *unit = text;
    int64_t bits = 0;
    if (scan_whole_number(&unit, &bits) && bits >= 1 && bits <= 16) {
        unit += *unit == '-';
        if (strcasecmp(unit, "bit") == 0 || strcasecmp(unit, "bits") == 0) {
            *(int64_t *)field = (INT64_C(1) << bits) - 1;
            return STATUS_OK;
        }
    }
    if (parse_integer(option, text, field, error) == STATUS_OK) return STATUS_OK;
    return FAIL_USAGE(error, "%s, or 1bit to 16bit", error->cause);
}

static const Option options[] = {
    {.value = "MAXVAL",
     .parse = parse_depth,
     .offset = offsetof(DepthParams, maxval),
     .min = 1,
     .max = MAX_MAXVAL,
     .help = "the new value of white, such as 255; or a number of bits, as 8bit or 16bit"},
    {0},
};

static const char *advise(const void *params) {
    int64_t maxval = ((const DepthParams *)params)->maxval;
    return maxval == 8    ? "a maxval of 8 leaves 9 levels; for 8 bits, write 'depth 8bit'"
           : maxval == 16 ? "a maxval of 16 leaves 17 levels; for 16 bits, write 'depth 16bit'"
                          : NULL;
}

static uint32_t rescale(const Stage *stage, uint32_t value) {
    return rescale_sample(value, stage->in.maxval, stage->out.maxval);
}

static Status plan(Stage *stage, Error *error) {
    uint32_t maxval = (uint32_t)((const DepthParams *)stage->params)->maxval;
    stage->out = picture_shape(stage->in.width, stage->in.height, stage->in.channels, maxval);
    stage->out.last_is_data = stage->in.last_is_data;
    stage->is_identity = maxval == stage->in.maxval;
    return stage->is_identity ? STATUS_OK : stage_become_lookup(stage, rescale, rescale, error);
}

const Op depth_op = {
    .name = "depth",
    .summary = "Rescale the samples to another maxval",
    .examples = "gpuimg depth 16bit in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(DepthParams),
    .advise = advise,
    .plan = plan,
};
