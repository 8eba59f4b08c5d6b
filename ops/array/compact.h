#pragma once

#include "ops/core/samples.h"
#include "ops/engine/method.h"
#include "ops/engine/op.h"

enum { COMPACT_DEFAULT, COMPACT_SCAN, COMPACT_CUB };

typedef struct {
    bool coords;
    Method method;
} CompactParams;

/* Its note is the number of items kept. */
extern const Op compact_op;

/* An item is a sample or, for --coords, a pixel. */
typedef struct {
    const void *in;
    void *out;
    SampleType in_type, out_type;
    bool coords;
    int item_samples;
    int64_t items, width;
} Compaction;

static inline Compaction compaction_of(const Band *band) {
    const Shape *in = &band->stage->in;
    bool coords = ((const CompactParams *)band->stage->params)->coords;
    int item_samples = coords ? in->channels : 1;
    Compaction job = {band->in,
                      band->out,
                      in->type,
                      band->stage->out.type,
                      coords,
                      item_samples,
                      image_samples(in) / item_samples,
                      in->is_list ? in->height : in->width};
    return job;
}

SHARED_FN bool compaction_keeps(const Compaction *job, int64_t item) {
    uint64_t bits = 0;
    for (int c = 0; c < job->item_samples; c++)
        bits |= sample_bits(job->in, item * job->item_samples + c, job->in_type);
    return is_nonzero(bits, job->in_type);
}

SHARED_FN void compaction_emit(const Compaction *job, int64_t item, int64_t place) {
    if (!job->coords) {
        put_sample_bits(job->out, place, job->in_type, sample_bits(job->in, item, job->in_type));
        return;
    }
    int64_t row = place * (2 + job->item_samples);
    put_sample_bits(job->out, row, job->out_type, (uint64_t)(item % job->width));
    put_sample_bits(job->out, row + 1, job->out_type, (uint64_t)(item / job->width));
    for (int c = 0; c < job->item_samples; c++)
        put_sample_bits(job->out, row + 2 + c, job->out_type,
                        (uint64_t)integer_sample(job->in, item * job->item_samples + c, job->in_type));
}
