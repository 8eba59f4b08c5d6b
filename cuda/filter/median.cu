#include "cuda/core/launcher.cuh"
#include "cuda/filter/median.cuh"

static Status launch_median(const Band *band, Error *error) {
    int radius = median_radius(band->stage);
    if (radius <= MAX_UNROLLED_RADIUS) return launch_median_network(band, error);
    if (radius <= MAX_THREAD_HISTOGRAM_RADIUS && band->stage->in.type == SAMPLE_U8)
        return launch_median_threads(band, error);
    if (radius <= MAX_RANKED_RADIUS) return launch_median_ranks(band, error);
    return launch_median_warps(band, error);
}

LAUNCHER(median_op, launch_median);
