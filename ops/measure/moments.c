#include "ops/measure/moments.h"

#include "ops/arithmetic/real_runs.h"
#include "ops/core/pool.h"

/* Chan's formula for the union of two sets. */
void moments_add(Moments *to, const Moments *more) {
    to->nans += more->nans;
    to->negative_infinities += more->negative_infinities;
    to->positive_infinities += more->positive_infinities;
    if (more->finite == 0) return;
    double share = (double)more->finite / (double)(to->finite + more->finite), gap = more->mean - to->mean;
    if (to->finite == 0 || more->min < to->min) to->min = more->min;
    if (to->finite == 0 || more->max > to->max) to->max = more->max;
    to->squares += more->squares + gap * gap * share * (double)to->finite;
    to->mean += gap * share;
    to->finite += more->finite;
}

static int64_t chunk_count(const Shape *shape) {
    return ceil_div(image_samples(shape), MOMENT_CHUNK);
}

/* The chunks must not depend on the bands, so there is one band. */
static Status plan(Stage *stage, Error *error) {
    stage->partial_bytes = chunk_count(&stage->in) * MOMENT_LANES * (int64_t)sizeof(MomentLane);
    stage->needs_whole_input = true;
    stage->row_multiple = stage->in.height;
    return stage_allocate_totals(stage, MAX_CHANNELS * sizeof(Moments), error);
}

/* The lanes are held member by member, which vectorises. */
ALWAYS_INLINE void sum_chunk(const Band *band, int64_t chunk) {
    double values[MOMENT_LANES], origins[MOMENT_LANES] = {0}, sums[MOMENT_LANES] = {0};
    double squares[MOMENT_LANES] = {0}, mins[MOMENT_LANES] = {0}, maxes[MOMENT_LANES] = {0};
    uint64_t counts[MOMENT_LANES] = {0};
    int64_t end = min64((chunk + 1) * MOMENT_CHUNK, band_in_samples(band));
    for (int64_t row = chunk * MOMENT_CHUNK; row < end; row += MOMENT_LANES) {
        int64_t width = min64(MOMENT_LANES, end - row);
        load_reals(band->in, band->stage->in.type, row, width, values);
        for (int64_t i = 0; i < width; i++) {
            MomentLane lane = {origins[i], sums[i], squares[i], mins[i], maxes[i], counts[i]};
            lane = lane_with(lane, values[i]);
            origins[i] = lane.origin, sums[i] = lane.sum, squares[i] = lane.squares;
            mins[i] = lane.min, maxes[i] = lane.max, counts[i] = lane.counts;
        }
    }
    MomentLane *lanes = (MomentLane *)band->out + chunk * MOMENT_LANES;
    for (int i = 0; i < MOMENT_LANES; i++)
        lanes[i] = (MomentLane){origins[i], sums[i], squares[i], mins[i], maxes[i], counts[i]};
}

ALWAYS_INLINE void sum_share(const Band *band, int share) {
    for (int64_t chunk = share; chunk < chunk_count(&band->stage->in); chunk += band->threads)
        sum_chunk(band, chunk);
}
POOLED_SIMD_CLONES(sum_share, min64(band->threads, chunk_count(&band->stage->in)))

static Moments moments_of_lane(const MomentLane *lane) {
    Moments moments = {(uint16_t)lane->counts,
                       (uint16_t)(lane->counts >> 16),
                       (uint16_t)(lane->counts >> 32),
                       (uint16_t)(lane->counts >> 48),
                       lane->min,
                       lane->max};
    double offset = lane->sum / (double)max64(moments.finite, 1);
    moments.mean = lane->origin + offset;
    moments.squares = fmax(lane->squares - lane->sum * offset, 0);
    return moments;
}

static void merge(Stage *stage, const void *partial, RowRange rows) {
    for (int64_t i = 0, count = chunk_count(&stage->in) * MOMENT_LANES; i < count; i++) {
        Moments lane = moments_of_lane((const MomentLane *)partial + i);
        moments_add((Moments *)stage->totals + i % stage->in.channels, &lane);
    }
}

const Op moments_op = {
    .name = "moments",
    .kind = OP_REDUCTION,
    .plan = plan,
    .cpu = SIMD_TABLE(sum_share),
    .merge = merge,
};
