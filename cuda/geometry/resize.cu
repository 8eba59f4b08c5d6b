// resize: a horizontal pass into scratch memory, then a vertical one. Neighbouring outputs share most of their
// inputs, and the level 1 cache serves those repeats, so no ratio is too large for a tile. Most kinds of image
// go to the quicker kernel in resize/tensor.cu instead.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/geometry/resize/tensor.cuh"

extern "C" {
#include "ops/geometry/resize/resample.h"
#include "ops/geometry/resize/sums.h"
}

constexpr int ACROSS_THREADS = 128, DOWN_THREADS = 128;
// A thread of the horizontal pass uses each weight on this many rows.
constexpr int ROWS_A_THREAD = 4;
// With more taps than this for each, more threads share an output.
constexpr int TAPS_A_THREAD = 32;
constexpr int64_t MAX_SCRATCH_BYTES = 256 << 20;

// Weighted sums of COUNT consecutive samples. ALPHA_EVERY is the channel count, or 0 without alpha.
template <class T, int ALPHA_EVERY, int COUNT>
struct Sums {
    std::conditional_t<sizeof(T) == 1 && !ALPHA_EVERY, int32_t, int64_t> at[COUNT];

    __device__ static int alpha_of(int i) {
        return ALPHA_EVERY ? i | (ALPHA_EVERY - 1) : i;
    }

    template <int WORDS>
    __device__ void add(const Words<WORDS> &words, int first, int32_t weight) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            uint32_t sample = words.template sample<T>(first + i);
            int32_t value = i == alpha_of(i)
                                ? int32_t(sample)
                                : premultiplied(sample, words.template sample<T>(first + alpha_of(i)));
            at[i] += std::remove_extent_t<decltype(at)>(weight) * value;
        }
    }

    __device__ uint32_t rounded(int i, Taps taps, uint32_t maxval) const {
        return i == alpha_of(i) ? rounded_sample(at[i], maxval)
                                : rounded_color(at[i], at[alpha_of(i)], taps, maxval);
    }
};

// Rows in, rows out, and the Taps of the first output.
struct Resampling {
    const uint8_t *in;
    uint8_t *out;
    int64_t in_stride, out_stride, rows;
    const Taps *taps;
    const void *table;
    uint32_t maxval;
};

__device__ static Taps load_taps(const Taps *from) {
    uint4 pack = __ldg(reinterpret_cast<const uint4 *>(from));
    return {int32_t(pack.x), int32_t(pack.y), int32_t(pack.z), int32_t(pack.w)};
}

// A team of 2^team_bits lanes makes one pixel in each of a few rows. Its lanes take groups of taps in turn, so
// a warp reads one short stretch of a row at any ratio.
template <class T, int CHANNELS, bool ALPHA>
__global__ void __launch_bounds__(ACROSS_THREADS) resize_across(Resampling pass, Divider width, int team_bits) {
    constexpr int PIXEL = CHANNELS * sizeof(T);
    int team = 1 << team_bits, member = int(threadIdx.x) & (team - 1);
    Quotient place = width.divide(uint64_t(thread_index() >> team_bits));
    int64_t top = int64_t(place.whole) * ROWS_A_THREAD;
    Taps taps = load_taps(pass.taps + place.rest);
    const auto *weights = reinterpret_cast<const uint4 *>(weights_of(pass.table, taps));
    const uint8_t *rows[ROWS_A_THREAD];
#pragma unroll
    for (int r = 0; r < ROWS_A_THREAD; r++)
        rows[r] = pass.in + min64(top + r, pass.rows - 1) * pass.in_stride + taps.first * PIXEL;

    Sums<T, ALPHA ? CHANNELS : 0, CHANNELS> sums[ROWS_A_THREAD] = {};
    int groups = top < pass.rows ? (taps.count + WEIGHT_GROUP - 1) / WEIGHT_GROUP : 0;
#pragma unroll 1
    for (int group = member; group < groups; group += team) {
        Words<WEIGHT_GROUP> weight = load_packs<1>(weights + group);
#pragma unroll
        for (int r = 0; r < ROWS_A_THREAD; r++) {
            auto pixels = load_unaligned<WEIGHT_GROUP * PIXEL / 4>(rows[r] + group * (WEIGHT_GROUP * PIXEL));
#pragma unroll
            for (int tap = 0; tap < WEIGHT_GROUP; tap++)
                sums[r].add(pixels, tap * CHANNELS, int32_t(weight.at[tap]));
        }
    }
    for (int distance = team / 2; distance > 0; distance /= 2) {
#pragma unroll
        for (auto &row : sums)
#pragma unroll
            for (auto &sum : row.at)
                sum += __shfl_down_sync(ALL_LANES, sum, distance);
    }
#pragma unroll
    for (int r = 0; r < ROWS_A_THREAD; r++) {
        if (member != 0 || top + r >= pass.rows) return;
        T *out = reinterpret_cast<T *>(pass.out + (top + r) * pass.out_stride) + place.rest * CHANNELS;
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            out[c] = T(sums[r].rounded(c, taps, pass.maxval));
    }
}

// A thread makes the part of an aligned pack of output that lies in one row of a panel. `pass.in` holds `top`
// first.
template <class T, int ALPHA_EVERY>
__global__ void __launch_bounds__(DOWN_THREADS)
    resize_down(Resampling pass, Divider packs_a_row, int size, int64_t top) {
    constexpr int SAMPLES = PACK_BYTES / sizeof(T);
    Quotient place = packs_a_row.divide(uint64_t(thread_index()));
    uint8_t *row = pass.out + place.whole * pass.out_stride;
    int offset = int(place.rest * PACK_BYTES) - int(reinterpret_cast<uintptr_t>(row) % PACK_BYTES);
    if (place.whole >= pass.rows || offset >= size) return;
    Taps taps = load_taps(pass.taps + place.whole);
    const int32_t *weights = weights_of(pass.table, taps);
    const uint8_t *in = pass.in + (taps.first - top) * pass.in_stride + offset;

    Sums<T, ALPHA_EVERY, SAMPLES> sums = {};
#pragma unroll 4
    for (int tap = 0; tap < taps.count; tap++, in += pass.in_stride)
        sums.add(load_unaligned<4>(in), 0, __ldg(weights + tap));
    auto result = make_words<T, 4>([&](int i) { return sums.rounded(i, taps, pass.maxval); });

    uint8_t *out = row + offset;
    if (offset >= 0 && offset + PACK_BYTES <= size) {
        *reinterpret_cast<uint4 *>(out) = result.pack();
        return;
    }
#pragma unroll
    for (int i = 0; i < PACK_BYTES; i++)
        if (offset + i >= 0 && offset + i < size) out[i] = uint8_t(result.template sample<uint8_t>(i));
}

// The output columns that go through both passes together.
struct Panel {
    int64_t left, width;
};

static Status launch_across(const Band *band, Panel panel, uint8_t *out, Error *error) {
    const Stage *stage = band->stage;
    Resampling pass = {band->in,
                       out,
                       row_bytes(&stage->in),
                       panel.width * pixel_bytes(&stage->in),
                       row_count(band->in_rows),
                       column_taps(band->table) + panel.left,
                       band->table,
                       stage->in.maxval};
    int64_t taps = static_cast<const ResampleParams *>(stage->params)->max_taps_across;
    int team_bits = 0;
    while (1 << team_bits < WARP && taps > TAPS_A_THREAD << team_bits)
        team_bits++;
    int64_t threads = ceil_div(pass.rows, ROWS_A_THREAD) * panel.width << team_bits;
    return with_layout<1, 2, 3, 4>(stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        auto kernel = has_alpha(&stage->in) ? resize_across<T, channels, channels % 2 == 0>
                                            : resize_across<T, channels, false>;
        return launch(kernel, {ceil_div(threads, ACROSS_THREADS), ACROSS_THREADS}, stream_of(band), error, pass,
                      Divider(panel.width), team_bits);
    });
}

static Status launch_down(const Band *band, Panel panel, const uint8_t *in, Error *error) {
    const Stage *stage = band->stage;
    int64_t pixel = pixel_bytes(&stage->in), size = panel.width * pixel;
    Resampling pass = {in,
                       band->out + panel.left * pixel,
                       size,
                       row_bytes(&stage->out),
                       row_count(band->out_rows),
                       row_taps(stage, band->table) + band->out_rows.first,
                       band->table,
                       stage->in.maxval};
    int64_t packs_a_row = ceil_div(size, PACK_BYTES) + (pass.out_stride % PACK_BYTES != 0);
    return with_sample(stage->in, [&](auto sample) {
        return with_constant<2, 4, 0>(has_alpha(&stage->in) ? stage->in.channels : 0, [&](auto alpha_every) {
            return launch(resize_down<decltype(sample), alpha_every>,
                          {ceil_div(pass.rows * packs_a_row, DOWN_THREADS), DOWN_THREADS}, stream_of(band),
                          error, pass, Divider(packs_a_row), size, band->in_rows.first);
        });
    });
}

static Status launch_resize(const Band *band, Error *error) {
    bool taken = false;
    TRY(launch_tensor_resize(band, &taken, error));
    if (taken) return STATUS_OK;
    const Stage *stage = band->stage;
    int64_t width = stage->out.width, column_bytes = row_count(band->in_rows) * pixel_bytes(&stage->in);
    if (stage->in.width == width) return launch_down(band, {0, width}, band->in, error);
    int64_t panel_width = min64(round_up(MAX_SCRATCH_BYTES / column_bytes + 1, PACK_BYTES), width);
    TRY(buffer_reserve(band->scratch, panel_width * column_bytes, error));
    for (int64_t left = 0; left < width; left += panel_width) {
        Panel panel = {left, min64(panel_width, width - left)};
        TRY(launch_across(band, panel, band->scratch->data, error));
        TRY(launch_down(band, panel, band->scratch->data, error));
    }
    return STATUS_OK;
}

LAUNCHER(resample_op, launch_resize);
