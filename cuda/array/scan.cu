// scan: CUB's single pass, which reads each sample and writes each sum once.
#include "cuda/core/launcher.cuh"
#include "cuda/core/toolkit.cuh"
#include "cuda/methods/methods.cuh"

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#endif

extern "C" {
#include "ops/array/scan.h"
#include "ops/core/samples.h"
}

namespace scan_kernels {

constexpr int THREADS = 256;

// Watches for a number large enough that the sums could overflow, so that they need no second look otherwise.
struct WatchedInt64 {
    const int64_t *numbers;
    int64_t harmless, *suspicion;

    __host__ __device__ int64_t operator()(int64_t index) const {
        int64_t number = numbers[index];
        if (number > harmless || number < -harmless) *suspicion = 1;
        return number;
    }
};

static __global__ void find_overflow(const void *in, SampleType type, const int64_t *sums, int64_t count,
                                     bool inclusive, const int64_t *suspicion, int64_t *note) {
    if (suspicion && !*suspicion) return;
    for (int64_t i = thread_index(); i + 1 < count; i += grid_threads())
        if (add_overflows(sums[i], integer_sample(in, i + inclusive, type))) *note = 1;
}

// Each chunk's sums start from zero. This adds the total of all that comes before `first`.
static __global__ void carry_into_chunk(const void *in, SampleType type, bool inclusive, int64_t *sums,
                                        int64_t first, int count) {
    WrappingAdd add;
    int64_t carry = add(sums[first - 1], inclusive ? 0 : integer_sample(in, first - 1, type));
    for (int64_t i = first + thread_index(); i < first + count; i += grid_threads())
        sums[i] = add(sums[i], carry);
}

// CUB adds in the type that WrappingAdd returns, however narrow the input.
template <class Input>
static Status scan_with_cub(const Band *band, Input in, Error *error) {
    bool inclusive = static_cast<const ScanParams *>(band->stage->params)->inclusive;
    auto *out = reinterpret_cast<int64_t *>(band->out);
    return for_each_chunk(band_in_samples(band), [&](int64_t first, int count) {
        TRY(call_cub(band, 0, 0, error, [&](void *scratch, size_t &size) {
            return inclusive
                       ? cub::DeviceScan::InclusiveScan(scratch, size, in + first, out + first, WrappingAdd(),
                                                        count, stream_of(band))
                       : cub::DeviceScan::ExclusiveScan(scratch, size, in + first, out + first, WrappingAdd(),
                                                        int64_t(0), count, stream_of(band));
        }));
        if (first == 0) return STATUS_OK;
        return launch(carry_into_chunk, {resident_blocks(ceil_div(count, THREADS), 8), THREADS},
                      stream_of(band), error, band->in, band->stage->in.type, inclusive, out, first, count);
    });
}

static Status launch_scan(const Band *band, Error *error) {
    const auto *params = static_cast<const ScanParams *>(band->stage->params);
    SampleType type = band->stage->in.type;
    int64_t count = band_in_samples(band), *suspicion = nullptr;
    CUDA_TRY(cudaMemsetAsync(band->note, 0, NOTE_BYTES, stream_of(band)));
    if (params->method.index != SCAN_DEFAULT) {
        TRY(scan_by_method(band, error));
    } else {
        TRY(with_integer(type, [&](auto number) {
            const auto *in = reinterpret_cast<const decltype(number) *>(band->in);
            if constexpr (sizeof number == 8)
                return scan_with_cub(
                    band, tabulate(WatchedInt64{in, INT64_MAX / count, suspicion = band->note + 1}), error);
            else
                return scan_with_cub(band, in, error);
        }));
    }
    if (type != SAMPLE_I64 && count <= UINT32_MAX) return STATUS_OK;
    return launch(find_overflow, {resident_blocks(ceil_div(count, THREADS), 8), THREADS}, stream_of(band),
                  error, band->in, type, reinterpret_cast<const int64_t *>(band->out), count, params->inclusive,
                  suspicion, band->note);
}

LAUNCHER(scan_op, launch_scan);

} // namespace scan_kernels
