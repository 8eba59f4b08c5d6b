// stats: a picture's histogram, or one read of each sample by a thread for each lane of ops/measure/moments.h.
#include "cuda/core/launcher.cuh"
#include "cuda/core/sample_group.cuh"

extern "C" {
#include "ops/measure/moments.h"
#include "ops/measure/stats.h"
}

constexpr int ROWS_A_STEP = 16;

template <int TYPE>
__global__ void __launch_bounds__(MOMENT_LANES)
    sum_lanes(const void *samples, int64_t count, MomentLane *lanes) {
    int64_t next = int64_t(blockIdx.x) * MOMENT_CHUNK + threadIdx.x;
    int64_t end = min64(int64_t(blockIdx.x + 1) * MOMENT_CHUNK, count);
    MomentLane lane = {};
    for (; next < end; next += ROWS_A_STEP * MOMENT_LANES) {
        double values[ROWS_A_STEP];
#pragma unroll
        for (int row = 0; row < ROWS_A_STEP; row++)
            values[row] = real_sample(samples, min64(next + row * MOMENT_LANES, end - 1), SampleType(TYPE));
#pragma unroll
        for (int row = 0; row < ROWS_A_STEP; row++)
            if (next + row * MOMENT_LANES < end) lane = lane_with(lane, values[row]);
    }
    lanes[thread_index()] = lane;
}

static Status launch_moments(const Band *band, Error *error) {
    int64_t count = band_in_samples(band);
    return with_any_type(band->stage->in.type, [&](auto type) {
        return launch(sum_lanes<decltype(type)::value>, {ceil_div(count, MOMENT_CHUNK), MOMENT_LANES},
                      stream_of(band), error, band->in, count, reinterpret_cast<MomentLane *>(band->out));
    });
}

static Status launch_stats(const Band *band, Error *error) {
    return launcher_for(stats_reduction(band->stage))(band, error);
}

LAUNCHER(moments_op, launch_moments);
LAUNCHER(stats_op, launch_stats);
LAUNCHER(pooled_stats_op, launch_stats);
