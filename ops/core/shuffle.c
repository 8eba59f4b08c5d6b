#include "ops/core/shuffle.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#include <string.h>

/* AVX2 shuffles only within 16-byte halves, so a wider register would gain nothing here. */
TARGET_AVX2 static void run_avx2(const Shuffle *shuffle, const uint8_t *in, uint8_t *out, int64_t size) {
    const __m128i source = _mm_loadu_si128((const __m128i *)shuffle->source);
    const int in_step = shuffle->in_step, out_step = shuffle->out_step;
    for (; size >= 16; size -= out_step, in += in_step, out += out_step)
        _mm_storeu_si128((__m128i *)out, _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)in), source));
    for (; size > 0; size -= out_step, in += in_step, out += out_step) {
        __m128i last = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)in), source);
        memcpy(out, &last, (size_t)size);
    }
}

TARGET_AVX512 static void run_avx512(const Shuffle *shuffle, const uint8_t *in, uint8_t *out, int64_t size) {
    const __m512i source = _mm512_loadu_si512(shuffle->source);
    const int in_step = shuffle->in_step, out_step = shuffle->out_step;
    for (; size >= 64; size -= out_step, in += in_step, out += out_step)
        _mm512_storeu_si512(out, _mm512_permutexvar_epi8(source, _mm512_loadu_si512(in)));
    for (; size > 0; size -= out_step, in += in_step, out += out_step)
        _mm512_mask_storeu_epi8(out, (UINT64_C(1) << size) - 1,
                                _mm512_permutexvar_epi8(source, _mm512_loadu_si512(in)));
}

const Shuffler shuffler_avx2 = {16, run_avx2};
const Shuffler shuffler_avx512 = {64, run_avx512};
#endif
