// The frame of filters with a window of 3x3. A thread walks down a column of 16 bytes with three rows of it in
// registers, as floats, so it loads and converts each sample once. It pays no heed to the ends of rows: a
// second, small kernel makes the first and last pixel of each again.
//
// A Filter is called with a Window, and returns the sample in the low 8 or 16 bits of its result.
#pragma once

#include "cuda/core/divider.cuh"
#include "cuda/core/filter_band.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/store_row.cuh"

constexpr int WINDOW_THREADS = 128, ROWS_A_WALK = 18, WARP_BYTES = WARP * PACK_BYTES;

struct Window {
    float at[3][3]; // by row and column
};

// Puts the sample into the low bits of a float of 2^23, and takes that away. A conversion is four times slower.
template <class T, int WORDS>
__device__ float float_sample(const Words<WORDS> &words, int index) {
    uint32_t selector = sizeof(T) == 1 ? 0x7440 + index % 4 : 0x7410 + index % 2 * 0x22;
    uint32_t bits = __byte_perm(words.at[index * sizeof(T) / 4], 0x4b000000, selector);
    float raised;
    memcpy(&raised, &bits, sizeof raised);
    return raised - 8388608.F;
}

__device__ inline const uint8_t *row_under(const FilterBand &band, int out_row) {
    return band.in + int64_t(min(max(band.top + out_row, 0), band.in_rows - 1)) * band.stride;
}

template <class T, int CHANNELS, class Filter>
__global__ void __launch_bounds__(WINDOW_THREADS)
    filter_windows(FilterBand band, Filter filter, bool alpha, Divider warps_across) {
    constexpr int SAMPLES = PACK_BYTES / sizeof(T), SIDE_WORDS = (CHANNELS * sizeof(T) + 3) / 4,
                  WORDS = 4 + 2 * SIDE_WORDS;
    constexpr int SKIPPED = 4 * SIDE_WORDS / sizeof(T) - CHANNELS, SPAN = SAMPLES + 2 * CHANNELS;
    __shared__ uint4 lines[WINDOW_THREADS / WARP][WARP + 1];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    Quotient place = warps_across.divide(uint64_t(thread_index() / WARP));
    if (place.whole * int64_t(ROWS_A_WALK) >= band.out_rows) return;
    int top = place.whole * ROWS_A_WALK, left = place.rest * WARP_BYTES, offset = left + lane * PACK_BYTES;
    auto load = [&](int y) {
        return load_unaligned<WORDS>(row_under(band, y) + min(offset, band.stride) - 4 * SIDE_WORDS);
    };
    float rows[3][SPAN];
    auto convert = [&](const Words<WORDS> &words, float *row) {
#pragma unroll
        for (int i = 0; i < SPAN; i++)
            row[i] = float_sample<T>(words, SKIPPED + i);
    };
    Words<WORDS> above = load(top - 1), middle = load(top),
                 ahead[3] = {load(top + 1), load(top + 2), load(top + 3)};
    convert(above, rows[0]);
    convert(middle, rows[1]);
    int end = min(top + ROWS_A_WALK, band.out_rows);
#pragma unroll 1
    for (int first = top; first < end; first += 3) {
#pragma unroll
        for (int turn = 0; turn < 3; turn++) {
            int y = first + turn;
            Words<WORDS> below = ahead[turn];
            if (y + 3 < end) ahead[turn] = load(y + 4);
            convert(below, rows[(turn + 2) % 3]);
            auto result = make_words<T, 4>([&](int i) {
                Window window;
#pragma unroll
                for (int k = 0; k < 9; k++)
                    window.at[k / 3][k % 3] = rows[(turn + k / 3) % 3][i + k % 3 * CHANNELS];
                bool is_alpha = CHANNELS % 2 == 0 && i % CHANNELS == CHANNELS - 1 && alpha;
                return is_alpha ? middle.template sample<T>(SKIPPED + CHANNELS + i) : filter(window);
            });
            middle = below;
            if (y >= end) break;
            uint8_t *out = band.out + int64_t(y) * band.stride;
            if (band.stride % PACK_BYTES == 0) {
                if (offset < band.stride) *reinterpret_cast<uint4 *>(out + offset) = result.pack();
                continue;
            }
            lines[warp][lane] = result.pack();
            __syncwarp();
            store_row(out + left, reinterpret_cast<const uint32_t *>(lines[warp]),
                      min(WARP_BYTES, band.stride - left));
            __syncwarp();
        }
    }
}

// A thread makes one sample of the first or last pixel of a row.
template <class T, class Filter>
__global__ void __launch_bounds__(WINDOW_THREADS)
    filter_row_ends(FilterBand band, Filter filter, int filtered_channels) {
    int64_t y = thread_index() / (2 * MAX_CHANNELS);
    int channel = threadIdx.x % MAX_CHANNELS, last = band.samples - band.channels + channel;
    if (y >= band.out_rows || channel >= filtered_channels) return;
    int sample = threadIdx.x / MAX_CHANNELS % 2 ? last : channel;
    Window window;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        const T *row = reinterpret_cast<const T *>(row_under(band, int(y) + k / 3 - 1));
        window.at[k / 3][k % 3] = row[min(max(sample + (k % 3 - 1) * band.channels, channel), last)];
    }
    reinterpret_cast<T *>(band.out + y * band.stride)[sample] = T(filter(window));
}

template <class T, class Filter>
Status launch_three_by_three(const Band *band, Filter filter, Error *error) {
    FilterBand rows = filter_band(band);
    bool alpha = has_alpha(&band->stage->in);
    int64_t warps_across = ceil_div(rows.stride, WARP_BYTES),
            warps = warps_across * ceil_div(rows.out_rows, ROWS_A_WALK);
    TRY((with_constant<1, 2, 3, 4>(rows.channels, [&](auto channels) {
        return launch(filter_windows<T, channels, Filter>,
                      {ceil_div(warps * WARP, WINDOW_THREADS), WINDOW_THREADS}, stream_of(band), error, rows,
                      filter, alpha, Divider(warps_across));
    })));
    return launch(filter_row_ends<T, Filter>,
                  {ceil_div(int64_t(rows.out_rows) * 2 * MAX_CHANNELS, WINDOW_THREADS), WINDOW_THREADS},
                  stream_of(band), error, rows, filter, rows.channels - alpha);
}
