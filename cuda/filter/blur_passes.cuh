// The steps of the blur kernels. In both passes a thread slides a window of inputs through its registers, so
// that each load feeds 32 or 33 multiply-adds.
#pragma once

#include "cuda/core/divider.cuh"
#include "cuda/core/filter_band.cuh"
#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/filter/blur.h"
}

namespace blur_kernels {

// On the way down, a thread makes TILE_ROWS rows of QUAD samples. On the way along, a warp takes a segment of
// one row, and each lane RUN pixels of one channel; with 33, the lanes meet in no bank whatever the channels.
constexpr int TILE_ROWS = 8, QUAD = 4, RUN = 33;

template <int COUNT>
struct alignas(COUNT * sizeof(float)) Floats {
    float at[COUNT];
};
using Quad = Floats<QUAD>;

struct Blur : FilterBand {
    const float *weights;
    int32_t radius, taps;
    uint32_t maxval;
    float amount, threshold;
};

// Adds TAPS taps to the sums. The window holds the inputs of the tap before, and is moved on.
template <int TAPS, int OUTPUTS, int LANES, class Load>
__device__ void add_taps(Floats<LANES> (&sums)[OUTPUTS], Floats<LANES> (&window)[OUTPUTS], const float *weights,
                         int first, Load load) {
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++) {
        float weight = weights[first + tap];
#pragma unroll
        for (int i = 0; i + 1 < OUTPUTS; i++)
            window[i] = window[i + 1];
        window[OUTPUTS - 1] = load(first + tap + OUTPUTS - 1);
#pragma unroll
        for (int i = 0; i < OUTPUTS; i++)
#pragma unroll
            for (int k = 0; k < LANES; k++)
                sums[i].at[k] = fmaf(weight, window[i].at[k], sums[i].at[k]);
    }
}

// sums[i] becomes the sum of weights[t] * load(i + t) over one chunk of taps.
template <bool LONG_TURNS, int OUTPUTS, int LANES, class Load>
__device__ void convolve(Floats<LANES> (&sums)[OUTPUTS], const float *weights, int taps, Load load) {
    Floats<LANES> window[OUTPUTS];
    float weight = weights[0];
#pragma unroll
    for (int i = 0; i < OUTPUTS; i++) {
        window[i] = load(i);
#pragma unroll
        for (int k = 0; k < LANES; k++)
            sums[i].at[k] = weight * window[i].at[k];
    }
    int tap = 1;
    // After each turn of a loop, a long window has to be moved back to its first registers.
    if constexpr (LONG_TURNS) {
#pragma unroll 1
        for (; tap + 4 * TAP_STEP <= taps; tap += 4 * TAP_STEP)
            add_taps<4 * TAP_STEP>(sums, window, weights, tap, load);
    }
#pragma unroll 1
    for (; tap + 2 * TAP_STEP <= taps; tap += 2 * TAP_STEP)
        add_taps<2 * TAP_STEP>(sums, window, weights, tap, load);
    if (tap < taps) add_taps<TAP_STEP>(sums, window, weights, tap, load);
}

template <int OUTPUTS, int LANES>
__device__ void add_chunk(Floats<LANES> (&totals)[OUTPUTS], const Floats<LANES> (&sums)[OUTPUTS]) {
#pragma unroll
    for (int i = 0; i < OUTPUTS * LANES; i++)
        totals[i / LANES].at[i % LANES] += sums[i / LANES].at[i % LANES];
}

// With AS_BITS, a sample is not converted but taken for the bits of a float, which is 2^-149 of its value.
template <class T, bool ALIGNED, bool AS_BITS = false>
__device__ Quad load_quad(const uint8_t *from) {
    Words<sizeof(T)> words;
    if constexpr (ALIGNED) {
#pragma unroll
        for (int w = 0; w < int(sizeof(T)); w++)
            words.at[w] = __ldg(reinterpret_cast<const uint32_t *>(from) + w);
    } else {
        words = load_unaligned<sizeof(T)>(from);
    }
    Quad quad;
#pragma unroll
    for (int k = 0; k < QUAD; k++) {
        uint32_t sample = words.template sample<T>(k);
        quad.at[k] = AS_BITS ? __uint_as_float(sample) : float(sample);
    }
    return quad;
}

// The chunk that starts at tap `first`, for the output rows from `row` and the samples from `left`.
template <class T, int GROUP, bool ALIGNED, bool AS_BITS>
__device__ void convolve_down(Quad (&sums)[TILE_ROWS], const Blur &blur, const float *weights, int row,
                              int left, int first) {
    // Counted from the first row that is read, a row's address takes one clamp and one multiply-add.
    int64_t wanted = int64_t(blur.top) + row + first - blur.radius;
    int base = int(min64(max64(wanted, 0), blur.in_rows - 1));
    int start = int(wanted - base), last = blur.in_rows - 1 - base;
    const uint8_t *column = blur.in + int64_t(base) * blur.stride + left * sizeof(T);
#ifdef __CUDA_ARCH__
    asm("" : "+l"(column)); // or the compiler takes the sum apart, and adds it up again for each row
#endif
    convolve<false>(sums, weights + first, chunk_taps(blur.taps, first), [&](int i) {
        uint32_t y = max(min(start + i, last), 0);
        Quad quad = load_quad<T, ALIGNED, AS_BITS>(column + uint64_t(y) * uint32_t(blur.stride));
#pragma unroll
        for (int k = 0; k < QUAD; k++)
            if (is_premultiplied(k, GROUP)) quad.at[k] *= quad.at[k | (GROUP - 1)];
        return quad;
    });
}

// The sample that stands in for one outside the row.
template <int CHANNELS>
__device__ int edge_sample(const Blur &blur, int sample) {
    int channel = (sample % CHANNELS + CHANNELS) % CHANNELS;
    return sample < 0 ? channel : blur.samples - CHANNELS + channel;
}

// Where in the warp's segment this lane's run starts.
template <int CHANNELS>
__device__ int run_start() {
    int lane = threadIdx.x % WARP;
    return lane / CHANNELS * CHANNELS * RUN + lane % CHANNELS;
}

// `inputs` starts with what tap `first` takes for the first of the segment's `count` samples. Lanes beyond
// those repeat the first run.
template <int CHANNELS, bool LONG_TURNS>
__device__ void convolve_along(Floats<1> (&sums)[RUN], const Blur &blur, const float *weights,
                               const float *inputs, int count, int first) {
#ifndef __CUDA_ARCH__
    // The host shim runs one lane at a time, and on a narrow image would spend nearly all of it on the repeats.
    if (run_start<CHANNELS>() >= count) return void(memset(sums, 0, sizeof sums));
#endif
    const float *run = inputs + (run_start<CHANNELS>() < count ? run_start<CHANNELS>() : 0);
    convolve<LONG_TURNS>(sums, weights + first, chunk_taps(blur.taps, first),
                         [&](int i) { return Floats<1>{run[i * CHANNELS]}; });
}

template <class T>
struct alignas(QUAD * sizeof(T)) PackedQuad {
    Words<sizeof(T)> words;
};

// `original` points to the input samples under the sums.
template <class T, int GROUP>
__device__ PackedQuad<T> finish_quad(const Blur &blur, Quad sums, const T *original) {
    Quad values;
    if (blur.amount == 0) {
#pragma unroll
        for (int k = 0; k < QUAD; k++)
            values.at[k] = blurred_value(sums.at + k / GROUP * GROUP, k % GROUP, GROUP);
    } else {
        values = load_quad<T, false>(reinterpret_cast<const uint8_t *>(original));
#pragma unroll
        for (int k = 0; k < QUAD; k++)
            values.at[k] = sharpened_value(sums.at + k / GROUP * GROUP, k % GROUP, GROUP, values.at[k],
                                           blur.amount, blur.threshold);
    }
    return {make_words<T, sizeof(T)>([&](int k) { return nearest_level(values.at[k], blur.maxval); })};
}

// The warp writes `count` samples of a row from `left`. They pass through `line`, in shared memory, where they
// are placed so that its quads match aligned quads of the output.
template <class T, int CHANNELS, int GROUP>
__device__ void store_segment(const Blur &blur, const Floats<1> (&sums)[RUN], Quad *line, int row, int left,
                              int count) {
    T *out = reinterpret_cast<T *>(blur.out + int64_t(row) * blur.stride) + left;
    int skew = int(reinterpret_cast<uintptr_t>(out) / sizeof(T) % QUAD), start = run_start<CHANNELS>();
    const T *in = reinterpret_cast<const T *>(blur.in + int64_t(blur.top + row) * blur.stride) + left;
    __syncwarp();
    if (start < count) {
#pragma unroll
        for (int i = 0; i < RUN; i++)
            reinterpret_cast<float *>(line)[skew + start + i * CHANNELS] = sums[i].at[0];
    }
    __syncwarp();

    int lane = threadIdx.x % WARP, first_whole = skew > 0, end_whole = (skew + count) / QUAD;
    in -= skew, out -= skew;
#pragma unroll 1
    for (int q = first_whole + lane; q < end_whole; q += WARP)
        reinterpret_cast<PackedQuad<T> *>(out)[q] = finish_quad<T, GROUP>(blur, line[q], in + QUAD * q);
    // Four lanes see to each end.
    int q = lane < QUAD ? 0 : end_whole, at = QUAD * q + lane % QUAD;
    bool is_loose = lane < QUAD ? first_whole : lane < 2 * QUAD && end_whole >= first_whole;
    if (is_loose && at >= skew && at < skew + count) {
        auto words = finish_quad<T, GROUP>(blur, line[q], in + QUAD * q).words;
        out[at] = T((uint64_t(words.at[sizeof(T) - 1]) << 32 | words.at[0]) >> 8 * sizeof(T) * (lane % QUAD));
    }
}

} // namespace blur_kernels
