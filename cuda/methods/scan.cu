// Scans in global memory. Each level is a launch of its own, because blocks cannot wait for each other.
#include "cuda/core/toolkit.cuh"
#include "cuda/methods/scan.cuh"

#ifdef __CUDACC__
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#endif

#include <exception>

static __global__ void load(Integers in, int shift, int64_t *out, int64_t count) {
    if (thread_index() < count) out[thread_index()] = in(thread_index() - shift);
}

// Hillis and Steele: after the level with this distance, an element holds the sum of the 2 * distance up to it.
// That is n log n additions. It reads one array and writes another, or threads would see each other's results.
static __global__ void add_from_left(const int64_t *in, int64_t *out, int64_t count, int64_t distance) {
    int64_t i = thread_index();
    if (i < count) out[i] = i >= distance ? wrapping_add(in[i], in[i - distance]) : in[i];
}

static Status naive_scan(const Launcher &run, Integers in, bool inclusive, int64_t *out, int64_t *spare) {
    int levels = __builtin_ctzll(power_of_two_above(in.count));
    int64_t *arrays[] = {out, spare}; // taken in the order that ends in `out`
    TRY(run(load, in.count, in, !inclusive, arrays[levels % 2], in.count));
    for (int level = 0; level < levels; level++)
        TRY(run(add_from_left, in.count, arrays[(levels - level) % 2], arrays[(levels - level - 1) % 2],
                in.count, int64_t(1) << level));
    return STATUS_OK;
}

// Blelloch: 2n additions, on a tree whose nodes at one level are the last elements of runs of `span`.
// This gives the thread's node, or -1. With a thread for every element, all but one in `span` are idle.
template <bool ACTIVE_ONLY>
__device__ int64_t node_of_thread(int64_t length, int64_t span) {
    int64_t node = ACTIVE_ONLY ? (thread_index() + 1) * span - 1 : thread_index();
    return node < length && ((node + 1) & (span - 1)) == 0 ? node : -1;
}

// On the way up, a node becomes the sum of its run. The root becomes zero: nothing lies before it.
template <bool ACTIVE_ONLY>
__global__ void sweep_up(int64_t *tree, int64_t length, int64_t span) {
    int64_t node = node_of_thread<ACTIVE_ONLY>(length, span);
    if (node >= 0) tree[node] = span == length ? 0 : wrapping_add(tree[node], tree[node - span / 2]);
}

// On the way down, a node holds the sum of all before its run, and hands that to both halves.
template <bool ACTIVE_ONLY>
__global__ void sweep_down(int64_t *tree, int64_t length, int64_t span) {
    int64_t node = node_of_thread<ACTIVE_ONLY>(length, span);
    if (node < 0) return;
    int64_t left_sum = tree[node - span / 2];
    tree[node - span / 2] = tree[node];
    tree[node] = wrapping_add(tree[node], left_sum);
}

Status blelloch_scan(const Launcher &run, int64_t *tree, int64_t length, bool active_only) {
    auto threads = [&](int64_t span) { return active_only ? length / span : length; };
    for (int64_t span = min64(2, length); span <= length; span *= 2)
        TRY(run(active_only ? sweep_up<true> : sweep_up<false>, threads(span), tree, length, span));
    for (int64_t span = length; span >= 2; span /= 2)
        TRY(run(active_only ? sweep_down<true> : sweep_down<false>, threads(span), tree, length, span));
    return STATUS_OK;
}

static __global__ void store(const int64_t *tree, Integers in, bool inclusive, int64_t *out) {
    int64_t i = thread_index();
    if (i < in.count) out[i] = wrapping_add(tree[i], inclusive ? in(i) : 0);
}

// Thrust runs CUB's scan, but allocates and frees its scratch in every call.
static Status thrust_scan(const Band *band, Integers in, bool inclusive, int64_t *out, Error *error) {
    auto policy = thrust::cuda::par.on(stream_of(band));
    auto first = tabulate(in);
    try {
        if (inclusive)
            thrust::inclusive_scan(policy, first, first + in.count, out, WrappingAdd());
        else
            thrust::exclusive_scan(policy, first, first + in.count, out, int64_t(0), WrappingAdd());
    } catch (const std::exception &failure) {
        return FAIL(error, "Thrust failed: %s", failure.what());
    }
    return STATUS_OK;
}

Status scan_by_method(const Band *band, Error *error) {
    const auto *params = static_cast<const ScanParams *>(band->stage->params);
    int method = params->method.index;
    Launcher run(stream_of(band), params->method, error);
    Integers in = {band->in, band->stage->in.type, band_in_samples(band)};
    auto *out = reinterpret_cast<int64_t *>(band->out);
    if (method == SCAN_THRUST) return thrust_scan(band, in, params->inclusive, out, error);
    if (method == SCAN_SHARED || method == SCAN_SHARED_PADDED)
        return scan_in_shared(run, in, *params, out, band->scratch);

    int64_t length = method == SCAN_NAIVE ? in.count : power_of_two_above(in.count);
    TRY(buffer_reserve(band->scratch, length * int64_t(sizeof(int64_t)), error));
    auto *work = reinterpret_cast<int64_t *>(band->scratch->data);
    if (method == SCAN_NAIVE) return naive_scan(run, in, params->inclusive, out, work);
    TRY(run(load, length, in, 0, work, length));
    TRY(blelloch_scan(run, work, length, method == SCAN_BLELLOCH_ACTIVE));
    return run(store, in.count, work, in, params->inclusive, out);
}
