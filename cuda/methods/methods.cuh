// The textbook kernels behind --method. They are written to be read; the tuned ones are in the folder above.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "ops/array/sort.h"
}

Status sum_by_method(const Band *band, Error *error);
Status scan_by_method(const Band *band, Error *error);
Status compact_by_scan(const Band *band, Error *error);
Status sort_by_splits(const Band *band, const Keys &keys, Error *error);
Status reflect_by_method(const Band *band, Error *error);
Status init_by_method(const Band *band, Error *error);
Status enlarge_by_method(const Band *band, Error *error);
Status mandel_by_method(const Band *band, int32_t *counts, Error *error);

// Launches a thread for each element, in blocks of the size that --block chose.
struct Launcher {
    cudaStream_t stream;
    int block;
    Error *error;

    Launcher(cudaStream_t on, const Method &method, Error *error_out)
        : stream(on), block(method.block ? int(method.block) : 256), error(error_out) {}

    template <class Kernel, class... Arguments>
    Status operator()(Kernel kernel, int64_t threads, Arguments... arguments) const {
        return launch(kernel, {ceil_div(threads, block), block}, stream, error, arguments...);
    }
};

inline int64_t power_of_two_above(int64_t count) {
    int64_t power = 1;
    while (power < count)
        power *= 2;
    return power;
}

// An exclusive scan in place. `length` is a power of two.
Status blelloch_scan(const Launcher &run, int64_t *tree, int64_t length, bool active_only);
