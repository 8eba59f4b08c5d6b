#include "cuda/core/launcher.cuh"
#include "cuda/core/tally.cuh"

static Status launch_histogram(const Band *band, Error *error) {
    return launch_tally(band, reinterpret_cast<int64_t *>(band->out), error);
}

LAUNCHER(histogram_op, launch_histogram);
