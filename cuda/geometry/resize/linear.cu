// resize --linear: a thread makes one pixel, which is one 16-byte pack between the two kernels.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/geometry/resize/linear.h"
}

namespace resize_linear_kernels {

constexpr int THREADS = 256;

struct alignas(LINEAR_PIXEL_BYTES) Light {
    float at[MAX_CHANNELS];
};

struct LinearPass {
    const uint8_t *in;
    uint8_t *out;
    int64_t in_stride, pixels;
    Divider width;    // of the output
    const Taps *taps; // of the first output
    const void *table;
    const float *curve; // to light, or back
    uint32_t maxval;
    bool alpha;
};

// `load(tap)` gives the pixel under a tap.
template <int CHANNELS, class Load>
__device__ Light filter(const LinearPass &pass, Taps taps, Load load) {
    const int32_t *weights = weights_of(pass.table, taps);
    Light total = {};
    for (int first = 0; first < taps.count; first += LINEAR_CHUNK_TAPS) {
        Light sum = {};
#pragma unroll 4
        for (int tap = first; tap < min(first + int(LINEAR_CHUNK_TAPS), taps.count); tap++) {
            Light value = load(tap);
            float weight = float(__ldg(weights + tap));
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                sum.at[c] += weight * value.at[c];
        }
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            total.at[c] += sum.at[c];
    }
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        total.at[c] *= linear_scale(taps);
    return total;
}

template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) linear_across(LinearPass pass) {
    if (thread_index() >= pass.pixels) return;
    Quotient place = pass.width.divide(uint64_t(thread_index()));
    Taps taps = pass.taps[place.rest];
    const T *in = reinterpret_cast<const T *>(pass.in + place.whole * pass.in_stride) + taps.first * CHANNELS;
    reinterpret_cast<Light *>(pass.out)[thread_index()] = filter<CHANNELS>(pass, taps, [&](int tap) {
        Light value;
#pragma unroll
        for (int c = 0; c < MAX_CHANNELS; c++)
            value.at[c] = linear_value(in + tap * CHANNELS, c, CHANNELS, CHANNELS % 2 == 0 && pass.alpha,
                                       sizeof(T) == 2, pass.curve);
        return value;
    });
}

// `pass.in` holds row `top` first.
template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) linear_down(LinearPass pass, int64_t top) {
    if (thread_index() >= pass.pixels) return;
    Quotient place = pass.width.divide(uint64_t(thread_index()));
    Taps taps = pass.taps[place.whole];
    const Light *in =
        reinterpret_cast<const Light *>(pass.in + (taps.first - top) * pass.in_stride) + place.rest;
    Light total = filter<CHANNELS>(pass, taps, [&](int tap) { return in[int64_t(tap) * pass.width.divisor]; });
    T *out = reinterpret_cast<T *>(pass.out) + thread_index() * CHANNELS;
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        out[c] =
            T(encoded_sample(total.at, c, CHANNELS, CHANNELS % 2 == 0 && pass.alpha, pass.maxval, pass.curve));
}

static LinearPass linear_pass(const Band *band, const Shape &picture, const Taps *taps, const float *curve) {
    return {band->in,
            band->out,
            row_bytes(&band->stage->in),
            band_out_pixels(band),
            Divider(band->stage->out.width),
            taps,
            band->table,
            curve,
            picture.maxval,
            has_alpha(&picture)};
}

static Status launch_across(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    LinearPass pass = linear_pass(band, stage->in, column_taps(band->table), light_table(stage, band->table));
    return with_layout<1, 2, 3, 4>(stage->in, [&](auto sample, auto channels) {
        return launch(linear_across<decltype(sample), channels>, {ceil_div(pass.pixels, THREADS), THREADS},
                      stream_of(band), error, pass);
    });
}

static Status launch_down(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    LinearPass pass = linear_pass(band, stage->out, row_taps(stage, band->table) + band->out_rows.first,
                                  encoding_table(stage, band->table));
    return with_layout<1, 2, 3, 4>(stage->out, [&](auto sample, auto channels) {
        return launch(linear_down<decltype(sample), channels>, {ceil_div(pass.pixels, THREADS), THREADS},
                      stream_of(band), error, pass, band->in_rows.first);
    });
}

LAUNCHER(linear_across_op, launch_across);
LAUNCHER(linear_down_op, launch_down);

} // namespace resize_linear_kernels
