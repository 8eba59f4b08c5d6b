// The frame of filters with a window of 3x3. A thread walks down a column of 16 bytes with three rows of it in
// registers, as floats, so it loads and converts each sample once. It pays no heed to the ends of rows: a
// second, small kernel makes the first and last pixel of each again.
//
// A Filter makes the floats of a Window with input(word, index), in any form that suits it. Called with a
// Window, it returns the result, not yet rounded or clipped.
#pragma once

#include "cuda/core/divider.cuh"
#include "cuda/core/filter_band.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/core/store_row.cuh"

extern "C" {
#include "ops/filter/level.h"
}

constexpr int WINDOW_THREADS = 128, ROWS_A_WALK = 18, WARP_BYTES = WARP * PACK_BYTES;

struct Window {
    float at[3][3]; // by row and column
};

// Sample `index` of a word, put into the zeros of a float's `bits` from byte `place` on. That takes one
// instruction, where a conversion would take two.
template <class T>
__device__ float sample_in_float(uint32_t word, int index, uint32_t bits, int place) {
    uint32_t selector = 0x7654;
#pragma unroll
    for (int byte = 0; byte < int(sizeof(T)); byte++)
        selector ^= ((4 + place + byte) ^ (index * sizeof(T) + byte)) << 4 * (place + byte);
    return __uint_as_float(__byte_perm(word, bits, selector));
}

// The samples of one word, from floats of any size. Bytes are clipped at 255, whatever the maxval.
template <class T, class Value>
__device__ uint32_t rounded_word(uint32_t maxval, Value value) {
    auto level = [&](int i) { return __float2int_rn(value(i)); };
    if constexpr (sizeof(T) == 1)
        return clipped_bytes(level(0), level(1), level(2), level(3));
    else
        return __byte_perm(clipped_level(value(0), maxval), clipped_level(value(1), maxval), 0x5410);
}

__device__ inline Words<4> limited_bytes(const Words<4> &words, uint32_t maxval) {
    return make_words<uint8_t, 4>([&](int i) { return min(words.sample<uint8_t>(i), maxval); });
}

// The bits of word `w` of a pack that would hold alpha.
template <class T, int CHANNELS>
__device__ uint32_t alpha_bits(int w) {
    return make_words<T, 4>([](int i) { return CHANNELS % 2 == 0 && i % CHANNELS == CHANNELS - 1 ? ~0U : 0; })
        .at[w];
}

__device__ inline const uint8_t *row_under(const FilterBand &band, int out_row) {
    return band.in + int64_t(min(max(band.top + out_row, 0), band.in_rows - 1)) * band.stride;
}

template <class T, int CHANNELS, class Filter>
__global__ void __launch_bounds__(WINDOW_THREADS)
    filter_windows(FilterBand band, Filter filter, uint32_t maxval, bool alpha, Divider warps_across) {
    constexpr int SAMPLES = PACK_BYTES / sizeof(T), SIDE_WORDS = (CHANNELS * sizeof(T) + 3) / 4,
                  WORDS = 4 + 2 * SIDE_WORDS;
    constexpr int A_WORD = 4 / sizeof(T), SKIPPED = SIDE_WORDS * A_WORD - CHANNELS,
                  SPAN = SAMPLES + 2 * CHANNELS;
    __shared__ uint4 lines[WINDOW_THREADS / WARP][WARP + 1];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    Quotient place = warps_across.divide(uint64_t(thread_index() / WARP));
    if (place.whole * int64_t(ROWS_A_WALK) >= band.out_rows) return;
    int top = place.whole * ROWS_A_WALK, left = place.rest * WARP_BYTES, offset = left + lane * PACK_BYTES;
    auto load = [&](int y) {
        return UnalignedLoad<WORDS>(row_under(band, y) + min(offset, band.stride) - 4 * SIDE_WORDS);
    };
    float rows[3][SPAN];
    auto convert = [&](const Words<WORDS> &words, float *row) {
#pragma unroll
        for (int i = 0; i < SPAN; i++)
            row[i] = Filter::input(words.at[(SKIPPED + i) / A_WORD], (SKIPPED + i) % A_WORD);
    };
    UnalignedLoad<WORDS> above = load(top - 1), own = load(top),
                         ahead[3] = {load(top + 1), load(top + 2), load(top + 3)};
    Words<WORDS> middle = own.words();
    convert(above.words(), rows[0]);
    convert(middle, rows[1]);
    int end = min(top + ROWS_A_WALK, band.out_rows);
#pragma unroll 1
    for (int first = top; first < end; first += 3) {
#pragma unroll
        for (int turn = 0; turn < 3; turn++) {
            int y = first + turn;
            Words<WORDS> below = ahead[turn].words();
            if (y + 3 < end) ahead[turn] = load(y + 4);
            convert(below, rows[(turn + 2) % 3]);
            Words<4> result;
#pragma unroll
            for (int w = 0; w < 4; w++) {
                result.at[w] = rounded_word<T>(maxval, [&](int i) {
                    Window window;
#pragma unroll
                    for (int k = 0; k < 9; k++)
                        window.at[k / 3][k % 3] = rows[(turn + k / 3) % 3][w * A_WORD + i + k % 3 * CHANNELS];
                    return filter(window);
                });
                uint32_t kept = alpha ? alpha_bits<T, CHANNELS>(w) : 0;
                result.at[w] = (result.at[w] & ~kept) | (middle.at[SIDE_WORDS + w] & kept);
            }
            if (sizeof(T) == 1 && maxval < UINT8_MAX) result = limited_bytes(result, maxval);
            middle = below;
            if (y >= end) break;
            uint8_t *out = band.out + int64_t(y) * band.stride;
            if (band.stride % PACK_BYTES == 0) {
                if (offset < band.stride) *reinterpret_cast<uint4 *>(out + offset) = result.pack();
                continue;
            }
            lines[warp][lane] = result.pack();
            __syncwarp();
            store_row_part<WARP>(out + left, reinterpret_cast<const uint32_t *>(lines[warp]), 0,
                                 min(WARP_BYTES, band.stride - left));
            __syncwarp();
        }
    }
}

// A thread makes one sample of the first or last pixel of a row.
template <class T, class Filter>
__global__ void __launch_bounds__(WINDOW_THREADS)
    filter_row_ends(FilterBand band, Filter filter, uint32_t maxval, int filtered_channels) {
    int64_t y = thread_index() / (2 * MAX_CHANNELS);
    int channel = threadIdx.x % MAX_CHANNELS, last = band.samples - band.channels + channel;
    if (y >= band.out_rows || channel >= filtered_channels) return;
    int sample = threadIdx.x / MAX_CHANNELS % 2 ? last : channel;
    Window window;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        const T *row = reinterpret_cast<const T *>(row_under(band, int(y) + k / 3 - 1));
        window.at[k / 3][k % 3] =
            Filter::input(row[min(max(sample + (k % 3 - 1) * band.channels, channel), last)], 0);
    }
    reinterpret_cast<T *>(band.out + y * band.stride)[sample] = T(clipped_level(filter(window), maxval));
}

template <class T, class Filter>
Status launch_three_by_three(const Band *band, Filter filter, Error *error) {
    FilterBand rows = filter_band(band);
    uint32_t maxval = band->stage->in.maxval;
    bool alpha = has_alpha(&band->stage->in);
    int64_t warps_across = ceil_div(rows.stride, WARP_BYTES),
            warps = warps_across * ceil_div(rows.out_rows, ROWS_A_WALK);
    TRY((with_constant<1, 2, 3, 4>(rows.channels, [&](auto channels) {
        return launch(filter_windows<T, channels, Filter>,
                      {ceil_div(warps * WARP, WINDOW_THREADS), WINDOW_THREADS}, stream_of(band), error, rows,
                      filter, maxval, alpha, Divider(warps_across));
    })));
    return launch(filter_row_ends<T, Filter>,
                  {ceil_div(int64_t(rows.out_rows) * 2 * MAX_CHANNELS, WINDOW_THREADS), WINDOW_THREADS},
                  stream_of(band), error, rows, filter, maxval, rows.channels - alpha);
}
