/* Keeps some of a picture's channels, and drops the rest. */
#pragma once

#include "ops/core/pixels.h"
#include "ops/engine/op.h"

enum {
    EXTRACT_COLOR = -1, /* gray or RGB as it is stored, whatever alpha says */
    EXTRACT_ALPHA = -2, /* white where the image has none */
};

typedef struct {
    int64_t channel; /* from 0, or one of the two above */
} ExtractParams;

extern const Op extract_op;

/* Puts the planned channel first. */
SHARED_FN Samples extract_pixel(Samples pixel, const ExtractParams *params, Layout layout) {
    for (int c = 1; c < layout.channels; c++)
        pixel.at[0] = (int)params->channel == c ? pixel.at[c] : pixel.at[0];
    return pixel;
}

/* A band of int32 or float32. `in` is the first sample to keep. */
typedef struct {
    const uint32_t *in;
    uint32_t *out;
    int in_channels, out_channels;
} WideExtraction;

static inline WideExtraction wide_extraction_of(const Band *band) {
    const Stage *stage = band->stage;
    WideExtraction job = {(const uint32_t *)band->in +
                              max64(((const ExtractParams *)stage->params)->channel, 0),
                          (uint32_t *)band->out, stage->in.channels, stage->out.channels};
    return job;
}

SHARED_FN void extract_wide_pixel(WideExtraction job, int64_t index) {
    for (int c = 0; c < job.out_channels; c++)
        job.out[index * job.out_channels + c] = job.in[index * job.in_channels + c];
}
