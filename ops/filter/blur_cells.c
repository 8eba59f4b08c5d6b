#include "ops/filter/blur_cells.h"

#include <math.h>

#include "ops/filter/blur.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#endif

#define UNROLLED _Pragma("GCC unroll 32")

/* Keeps OUTPUTS sums in registers, so that a vector which is loaded once serves TAP_STEP of them. */
#define DEFINE_CONVOLVE(name, target, LANES, OUTPUTS, multiply_add)                                            \
    target static void name(const Cell *in, Cell *out, int64_t step, const float *weights, int taps,           \
                            bool adds) {                                                                       \
        typedef float Floats __attribute__((vector_size(4 * (LANES)), may_alias));                             \
        for (int part = 0; part < CELL / (LANES) * (CELL / (OUTPUTS)); part++) {                               \
            int lane = part % (CELL / (LANES)) * (LANES), first = part / (CELL / (LANES)) * (OUTPUTS);         \
            const Cell *from = in + first * step;                                                              \
            Floats sums[OUTPUTS];                                                                              \
            UNROLLED for (int i = 0; i < (OUTPUTS); i++) {                                                     \
                sums[i] = weights[0] * *(const Floats *)&from[i * step].at[lane];                              \
            }                                                                                                  \
            for (int tap = 1; tap < taps; tap += TAP_STEP) {                                                   \
                const Cell *next = from + tap * step;                                                          \
                UNROLLED for (int i = 0; i < (OUTPUTS) + TAP_STEP - 1; i++, next += step) {                    \
                    Floats value = *(const Floats *)&next->at[lane];                                           \
                    UNROLLED for (int t = 0; t < TAP_STEP; t++) {                                              \
                        if (i - t >= 0 && i - t < (OUTPUTS))                                                   \
                            sums[i - t] = multiply_add(weights[tap + t] - (Floats){0}, value, sums[i - t]);    \
                    }                                                                                          \
                }                                                                                              \
            }                                                                                                  \
            UNROLLED for (int i = 0; i < (OUTPUTS); i++) {                                                     \
                Floats *total = (Floats *)&out[(first + i) * step].at[lane];                                   \
                if (adds) sums[i] += *total;                                                                   \
                *total = sums[i];                                                                              \
            }                                                                                                  \
        }                                                                                                      \
    }

typedef float FloatPair __attribute__((vector_size(8)));

/* fmaf() for numbers that are not negative. Without the instruction, the C library's is far slower. */
static inline FloatPair multiply_add_plain(FloatPair a, FloatPair b, FloatPair c) {
#ifdef FP_FAST_FMAF
    return (FloatPair){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1])};
#else
    typedef double Doubles __attribute__((vector_size(16)));
    typedef uint64_t Bits __attribute__((vector_size(16)));
    Doubles product = (Doubles){a[0], a[1]} * (Doubles){b[0], b[1]}, addend = {c[0], c[1]};
    Doubles sum = product + addend, added = sum - product;
    Doubles lost = (product - (sum - added)) + (addend - added);
    /* An inexact sum is rounded to odd, after which rounding again to float does no harm. */
    Bits odd = ((Bits)sum + (Bits)(lost < 0)) | ((Bits)(lost != 0) >> 63);
    return __builtin_convertvector((Doubles)odd, FloatPair);
#endif
}

DEFINE_CONVOLVE(convolve_plain, , 2, 8, multiply_add_plain)

static void transpose_plain(const Cell *in, Cell *out, int64_t out_step) {
    for (int i = 0; i < CELL; i++)
        for (int j = 0; j < CELL; j++)
            out[i * out_step].at[j] = in[j].at[i];
}

#if HAVE_X86_SIMD
DEFINE_CONVOLVE(convolve_avx2, TARGET_AVX2, 8, 8, _mm256_fmadd_ps)
DEFINE_CONVOLVE(convolve_avx512, TARGET_AVX512, 16, 16, _mm512_fmadd_ps)

/* Two squares of 4x4 at a time, one in each half of the vectors. */
TARGET_AVX2 static void transpose_avx2(const Cell *in, Cell *out, int64_t out_step) {
    for (int i = 0; i < CELL; i += 4) {
        for (int j = 0; j < CELL; j += 8) {
            __m256 rows[4];
            for (int k = 0; k < 4; k++)
                rows[k] = _mm256_loadu2_m128(&in[j + k + 4].at[i], &in[j + k].at[i]);
            __m256 low01 = _mm256_unpacklo_ps(rows[0], rows[1]), high01 = _mm256_unpackhi_ps(rows[0], rows[1]);
            __m256 low23 = _mm256_unpacklo_ps(rows[2], rows[3]), high23 = _mm256_unpackhi_ps(rows[2], rows[3]);
            _mm256_store_ps(&out[i * out_step].at[j], _mm256_shuffle_ps(low01, low23, 0x44));
            _mm256_store_ps(&out[(i + 1) * out_step].at[j], _mm256_shuffle_ps(low01, low23, 0xee));
            _mm256_store_ps(&out[(i + 2) * out_step].at[j], _mm256_shuffle_ps(high01, high23, 0x44));
            _mm256_store_ps(&out[(i + 3) * out_step].at[j], _mm256_shuffle_ps(high01, high23, 0xee));
        }
    }
}
#endif

const CellLoops cell_loops[ISA_COUNT] = {
    {convolve_plain, transpose_plain},
    {IF_X86(convolve_avx2), IF_X86(transpose_avx2)},
    {IF_X86(convolve_avx512), IF_X86(transpose_avx2)},
};
