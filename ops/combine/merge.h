/* Makes gray images the channels of one image. */
#pragma once

#include "ops/engine/op.h"

/* All of it is planned, so a step gives no parameters. */
typedef struct {
    int64_t offsets[MAX_CHANNELS]; /* of each channel's image in the operand */
} MergeParams;

extern const Op merge_op;

/* The band's first sample of one channel. */
static inline const uint8_t *merged_plane(const Band *band, int channel) {
    const Shape *out = &band->stage->out;
    return band->operand + ((const MergeParams *)band->stage->params)->offsets[channel] +
           band->out_rows.first * out->width * sample_bytes(out->type);
}
