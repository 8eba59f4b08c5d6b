// The four ways to a median on the card. Each says which radii it takes.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "ops/filter/median.h"
}

// A selection network in registers. Its code grows with the square of the radius.
constexpr int MAX_UNROLLED_RADIUS = 4;
Status launch_median_network(const Band *band, Error *error);

// A histogram for each thread, for 8-bit samples. A window's count must fit in 16 bits.
constexpr int MAX_THREAD_HISTOGRAM_RADIUS = 127;
Status launch_median_threads(const Band *band, Error *error);

// Masks over a sorted tile, for 16-bit samples. A tile's output shrinks as the radius grows.
constexpr int MAX_RANKED_RADIUS = 30;
Status launch_median_ranks(const Band *band, Error *error);

// A histogram for each warp, for any samples and radius.
Status launch_median_warps(const Band *band, Error *error);

// A band's output, cut into runs down a column of samples. A histogram slides along each.
struct MedianRuns {
    MedianPlane plane;
    uint8_t *out;
    RowRange out_rows;
    int64_t samples, run_rows, count;

    struct Run {
        MedianPlane plane;
        int32_t x;
        RowRange rows;
        uint8_t *out;
    };

    // Runs are cut short to make `wanted` of them, but not so short that filling the first window dominates.
    MedianRuns(const Band *band, int64_t wanted)
        : plane(median_plane(band, 0)), out(band->out), out_rows(band->out_rows),
          samples(row_samples(&band->stage->in)) {
        int64_t rows = row_count(out_rows);
        run_rows = ceil_div(rows, min64(ceil_div(wanted, samples), ceil_div(rows, 4 * plane.radius)));
        count = samples * ceil_div(rows, run_rows);
    }

    template <class T>
    __device__ Run at(int64_t index) const {
        int32_t sample = int32_t(index % samples);
        int64_t skipped = index / samples * run_rows, top = out_rows.first + skipped;
        Run run = {plane,
                   sample / plane.channels,
                   {top, min64(top + run_rows, out_rows.end)},
                   out + skipped * plane.stride + sample * sizeof(T)};
        run.plane.top_left += sample % plane.channels * sizeof(T);
        return run;
    }
};
