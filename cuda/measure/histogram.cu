#include "cuda/core/tally.cuh"
#include "cuda/table.cuh"

Status launch_histogram(const Band *band, Error *error) {
    return launch_tally(band, reinterpret_cast<int64_t *>(band->out), error);
}

Status launch_stats(const Band *band, Error *error) {
    return launch_histogram(band, error);
}
