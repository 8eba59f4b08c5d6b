#include "ops/geometry/resize/lines.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#include <string.h>

#include "ops/geometry/resize/store_sums.h"

#define AVX2_INLINE TARGET_AVX2 ALWAYS_INLINE

/* A weight is split into a signed low half and the byte above it. That byte's products will be shifted up by 16
 * bits, so their sums may wrap at 16. As __m256i, GCC would copy every sum at every step. */
typedef struct {
    __v8si low[4];
    __v16hu high[2];
} ByteSums;

AVX2_INLINE void add_two_lines(ByteSums *sums, const uint8_t *upper, const uint8_t *lower,
                               const int32_t *weights) {
    __m256i both = _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)weights));
    __m256i low = _mm256_shuffle_epi8(both, _mm256_set1_epi32(0x05040100));
    __m256i high =
        _mm256_shuffle_epi8(_mm256_add_epi32(both, _mm256_set1_epi32(0x8000)), _mm256_set1_epi16(0x0602));
    __m256i a = _mm256_loadu_si256((const __m256i *)upper), b = _mm256_loadu_si256((const __m256i *)lower);
    __m256i pairs[2] = {_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)}, zero = _mm256_setzero_si256();
    for (int i = 0; i < 2; i++) {
        sums->high[i] += (__v16hu)_mm256_maddubs_epi16(pairs[i], high);
        sums->low[2 * i] += (__v8si)_mm256_madd_epi16(_mm256_unpacklo_epi8(pairs[i], zero), low);
        sums->low[2 * i + 1] += (__v8si)_mm256_madd_epi16(_mm256_unpackhi_epi8(pairs[i], zero), low);
    }
}

AVX2_INLINE __m256i rounded_bytes(const ByteSums *sums) {
    __m256i words[2];
    for (int i = 0; i < 2; i++) {
        __m256i carries =
            _mm256_packs_epi32((__m256i)(sums->low[2 * i] >> 16), (__m256i)(sums->low[2 * i + 1] >> 16));
        __v16hu upper = sums->high[i] + (__v16hu)carries + (1 << (WEIGHT_BITS - 17));
        words[i] = _mm256_srai_epi16((__m256i)upper, WEIGHT_BITS - 16);
    }
    return _mm256_packus_epi16(words[0], words[1]);
}

AVX2_INLINE void blend_bytes(Lines lines, const int32_t *weights, uint32_t maxval, uint8_t *out) {
    for (int64_t at = 0; at < lines.size; at += LINE_STEP) {
        ByteSums sums = {0};
        const uint8_t *line = lines.first + at;
        int64_t tap = 0;
        for (; tap + 1 < lines.count; tap += 2, line += 2 * lines.stride)
            add_two_lines(&sums, line, line + lines.stride, weights + tap);
        if (tap < lines.count)
            add_two_lines(&sums, line, line, weights + tap); /* a zero follows the last weight */
        __m256i bytes = _mm256_min_epu8(rounded_bytes(&sums), _mm256_set1_epi8((char)maxval));
        if (at + LINE_STEP <= lines.size) {
            _mm256_storeu_si256((__m256i *)(out + at), bytes);
        } else {
            __m256i tail = bytes;
            memcpy(out + at, &tail, (size_t)(lines.size - at));
        }
    }
}

/* Eight samples, with colours as premultiplied() gives them. */
AVX2_INLINE __m256i load_values(const uint8_t *from, int alpha_every, bool wide) {
    __m256i samples = wide ? _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from))
                           : _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
    if (!alpha_every) return samples;
    __m256i colors = _mm256_sub_epi32(samples, _mm256_set1_epi32(COLOR_BIAS));
    if (alpha_every == 2)
        return _mm256_blend_epi32(_mm256_mullo_epi32(colors, _mm256_shuffle_epi32(samples, 0xf5)), samples,
                                  0xaa);
    return _mm256_blend_epi32(_mm256_mullo_epi32(colors, _mm256_shuffle_epi32(samples, 0xff)), samples, 0x88);
}

/* The 64-bit sums of the sixteen samples from byte `at` of each line. */
AVX2_INLINE void sum_values(const Lines *lines, int64_t at, const int32_t *weights, int64_t *sums,
                            int alpha_every, bool wide) {
    __m256i even[2] = {0}, odd[2] = {0};
    for (int64_t tap = 0; tap < lines->count; tap++) {
        __m256i weight = _mm256_set1_epi32(weights[tap]);
        for (int i = 0; i < 2; i++) {
            __m256i values =
                load_values(lines->first + tap * lines->stride + at + (8 * i << wide), alpha_every, wide);
            even[i] = _mm256_add_epi64(even[i], _mm256_mul_epi32(values, weight));
            odd[i] = _mm256_add_epi64(odd[i], _mm256_mul_epi32(_mm256_shuffle_epi32(values, 0xf5), weight));
        }
    }
    for (int i = 0; i < 2; i++) {
        __m256i a = _mm256_unpacklo_epi64(even[i], odd[i]), b = _mm256_unpackhi_epi64(even[i], odd[i]);
        _mm256_storeu_si256((__m256i *)(sums + 8 * i), _mm256_permute2x128_si256(a, b, 0x20));
        _mm256_storeu_si256((__m256i *)(sums + 8 * i + 4), _mm256_permute2x128_si256(a, b, 0x31));
    }
}

AVX2_INLINE void blend_layout(const Lines *lines, Taps taps, const int32_t *weights, uint32_t maxval,
                              uint8_t *out, int alpha_every, bool wide) {
    enum { SUMS_A_STEP = 16, SUMS_A_STORE = 8 * SUMS_A_STEP };
    if (!alpha_every && !wide) {
        blend_bytes(*lines, weights, maxval, out);
        return;
    }
    for (int64_t first = 0, samples = lines->size >> wide; first < samples; first += SUMS_A_STORE) {
        int64_t sums[SUMS_A_STORE], count = min64(samples - first, SUMS_A_STORE);
        for (int64_t i = 0; i < count; i += SUMS_A_STEP)
            sum_values(lines, (first + i) << wide, weights, sums + i, alpha_every, wide);
        store_sums(sums, count, taps, maxval, out + (first << wide), alpha_every, wide);
    }
}

TARGET_AVX2 static void blend(const Shape *shape, const Lines *lines, Taps taps, const int32_t *weights,
                              uint8_t *out) {
    WITH_BLEND_LAYOUT(shape, blend_layout, lines, taps, weights, shape->maxval, out);
}

AVX2_INLINE void interleave(__m256i a, __m256i b, __m256i *out, int unit) {
    out[0] = unit == 1   ? _mm256_unpacklo_epi8(a, b)
             : unit == 2 ? _mm256_unpacklo_epi16(a, b)
             : unit == 4 ? _mm256_unpacklo_epi32(a, b)
                         : _mm256_unpacklo_epi64(a, b);
    out[1] = unit == 1   ? _mm256_unpackhi_epi8(a, b)
             : unit == 2 ? _mm256_unpackhi_epi16(a, b)
             : unit == 4 ? _mm256_unpackhi_epi32(a, b)
                         : _mm256_unpackhi_epi64(a, b);
}

/* Two squares of 16 bytes a side, one in each half of the vectors. Perfect shuffles of its rows transpose a
 * square. */
AVX2_INLINE void transpose_squares(const uint8_t *const *rows, int64_t at, uint8_t *out, int64_t out_stride,
                                   int unit) {
    const int side = 16 / unit;
    __m256i vectors[16], shuffled[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        vectors[i] =
            _mm256_loadu2_m128i((const __m128i *)(rows[side + i] + at), (const __m128i *)(rows[i] + at));
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)side); round++) {
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; i++)
            interleave(vectors[i], vectors[side / 2 + i], shuffled + 2 * i, unit);
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            vectors[i] = shuffled[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        _mm256_storeu_si256((__m256i *)(out + i * out_stride), vectors[i]);
}

AVX2_INLINE void transpose_units(Lines lines, uint8_t *out, int64_t out_stride, int unit) {
    for (int64_t y = 0; y < round_up(lines.count, LINE_STEP); y += LINE_STEP / unit) {
        const uint8_t *rows[LINE_STEP];
        for (int i = 0; i < LINE_STEP / unit; i++)
            rows[i] = lines.first + min64(y + i, lines.count - 1) * lines.stride;
        for (int64_t at = 0; at < lines.size; at += 16)
            transpose_squares(rows, at, out + at / unit * out_stride + y * unit, out_stride, unit);
    }
}

TARGET_AVX2 static void transpose(const Lines *lines, int unit, uint8_t *out, int64_t out_stride) {
    WITH_UNIT(unit, transpose_units, *lines, out, out_stride);
}

const LineTools line_tools_avx2 = {blend, transpose};
#endif
