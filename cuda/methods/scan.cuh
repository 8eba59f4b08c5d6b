// What the textbook scans in global and in shared memory have in common.
#pragma once

#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/array/scan.h"
}

// The samples as int64, with zeros on either side.
struct Integers {
    const void *samples;
    SampleType type;
    int64_t count;

    __host__ __device__ int64_t operator()(int64_t i) const {
        return i >= 0 && i < count ? integer_sample(samples, i, type) : 0;
    }
};

// The methods SCAN_SHARED and SCAN_SHARED_PADDED. A block's threads are rounded up to a power of two.
Status scan_in_shared(Launcher run, Integers in, const ScanParams &params, int64_t *out, Buffer *scratch);
