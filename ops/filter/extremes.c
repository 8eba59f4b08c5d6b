#include "ops/filter/extremes.h"

#include <string.h>

#include "ops/core/image.h"

/* In the sample's own type, or the compiler widens the vectors. */
ALWAYS_INLINE uint32_t extreme(uint32_t a, uint32_t b, bool wide, bool greatest) {
    if (wide) return ((uint16_t)a > (uint16_t)b) == greatest ? (uint16_t)a : (uint16_t)b;
    return ((uint8_t)a > (uint8_t)b) == greatest ? (uint8_t)a : (uint8_t)b;
}

ALWAYS_INLINE void pick_samples(uint8_t *out, const uint8_t *const *runs, int count, int64_t size, bool wide,
                                bool greatest) {
    const uint8_t *a = runs[0], *b = runs[1], *c = runs[count > 2 ? 2 : 0], *d = runs[count - 1];
    int64_t samples = wide ? size / 2 : size;
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < samples; i++) {
        uint32_t value = extreme(get_sample(a, i, wide), get_sample(b, i, wide), wide, greatest);
        if (count > 2) value = extreme(value, get_sample(c, i, wide), wide, greatest);
        if (count > 3) value = extreme(value, get_sample(d, i, wide), wide, greatest);
        put_sample(out, i, wide, value);
    }
}

ALWAYS_INLINE void pick_of_kind(const Extremes *kind, uint8_t *out, const uint8_t *const *runs, int count,
                                int64_t size) {
    if (kind->wide)
        WITH_CONSTANT(kind->greatest, pick_samples, out, runs, count, size, true);
    else
        WITH_CONSTANT(kind->greatest, pick_samples, out, runs, count, size, false);
}

#define PICK_CLONE(target, name)                                                                               \
    target static void name(const Extremes *kind, uint8_t *out, const uint8_t *const *runs, int count,         \
                            int64_t size) {                                                                    \
        if (count == 1) memmove(out, runs[0], (size_t)size);                                                   \
        if (count == 2) pick_of_kind(kind, out, runs, 2, size);                                                \
        if (count == 3) pick_of_kind(kind, out, runs, 3, size);                                                \
        if (count == 4) pick_of_kind(kind, out, runs, 4, size);                                                \
    }
PICK_CLONE(, pick_plain)
PICK_CLONE(TARGET_AVX2, pick_avx2)
PICK_CLONE(TARGET_AVX512, pick_avx512)

Extremes extremes_for(Isa isa, bool wide, bool greatest) {
    return (Extremes){isa == ISA_AVX512 ? pick_avx512
                      : isa == ISA_AVX2 ? pick_avx2
                                        : pick_plain,
                      wide, greatest};
}
