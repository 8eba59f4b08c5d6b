/* Several vectors advance together, because one step is a chain of three dependent operations.
 * A lane whose orbit comes back to exactly a point it has visited will never escape, and stops there. */
#include "ops/source/mandel_lanes.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#include <string.h>

enum { STEPS_A_CHECK = 12 /* a multiple of the commonest periods */, BITS_OF_FOUR = 0x40800000 };

/* `alive` is -1 in a lane until it escapes or repeats. Floats that are not negative order as their bits do. */
#define DEFINE_COUNT_ROW(name, target, LANES, VECTORS)                                                         \
    target void name(const MandelView *view, int32_t y, int32_t width, int32_t *counts) {                      \
        typedef float Floats __attribute__((vector_size(4 * (LANES))));                                        \
        typedef int32_t Ints __attribute__((vector_size(4 * (LANES))));                                        \
        const int32_t limit = view->limit;                                                                     \
        const float c_im = mandel_point(view, 0, y).im;                                                        \
        for (int32_t x = 0; x < width; x += (LANES) * (VECTORS)) {                                             \
            Floats c_re[VECTORS], re[VECTORS], im[VECTORS], seen_re[VECTORS], seen_im[VECTORS];                \
            Ints alive[VECTORS], count[VECTORS];                                                               \
            float row_re[(LANES) * (VECTORS)];                                                                 \
            for (int32_t i = 0; i < (LANES) * (VECTORS); i++)                                                  \
                row_re[i] = mandel_point(view, x + i < width ? x + i : width - 1, y).re;                       \
            memcpy(c_re, row_re, sizeof row_re);                                                               \
            for (int v = 0; v < (VECTORS); v++) {                                                              \
                seen_re[v] = re[v] = c_re[v];                                                                  \
                seen_im[v] = im[v] = (Floats){0} + c_im;                                                       \
                alive[v] = (Ints){0} - 1;                                                                      \
                count[v] = (Ints){0};                                                                          \
            }                                                                                                  \
            for (int64_t done = 0, renew_at = STEPS_A_CHECK, any_alive = 1; done < limit && any_alive;) {      \
                for (int64_t stop = min64(done + STEPS_A_CHECK, limit); done < stop; done++) {                 \
                    _Pragma("GCC unroll 4") for (int v = 0; v < (VECTORS); v++) {                              \
                        Floats re2 = re[v] * re[v], im2 = im[v] * im[v];                                       \
                        alive[v] &= (Ints)(re2 + im2) <= BITS_OF_FOUR;                                         \
                        count[v] -= alive[v];                                                                  \
                        im[v] = c_im + (2.f * re[v]) * im[v];                                                  \
                        re[v] = c_re[v] + (re2 - im2);                                                         \
                    }                                                                                          \
                }                                                                                              \
                Ints any = {0};                                                                                \
                _Pragma("GCC unroll 4") for (int v = 0; v < (VECTORS); v++) {                                  \
                    Ints repeats = alive[v] & (re[v] == seen_re[v]) & (im[v] == seen_im[v]);                   \
                    count[v] = (count[v] & ~repeats) | (limit & repeats);                                      \
                    alive[v] &= ~repeats;                                                                      \
                    any |= alive[v];                                                                           \
                    if (done == renew_at) seen_re[v] = re[v], seen_im[v] = im[v];                              \
                }                                                                                              \
                if (done == renew_at) renew_at *= 2;                                                           \
                any_alive = any_lane_##LANES(any);                                                             \
            }                                                                                                  \
            memcpy(counts + x, count, (size_t)min64(width - x, (LANES) * (VECTORS)) * sizeof *counts);         \
        }                                                                                                      \
    }

#define any_lane_8(lanes) (_mm256_movemask_epi8((__m256i)(lanes)) != 0)
#define any_lane_16(lanes) (_mm512_movepi32_mask((__m512i)(lanes)) != 0)

DEFINE_COUNT_ROW(mandel_count_row_avx2, TARGET_AVX2, 8, 3)
DEFINE_COUNT_ROW(mandel_count_row_avx512, TARGET_AVX512, 16, 3)
#endif
