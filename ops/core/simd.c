#include "ops/core/simd.h"

const char *const isa_names[] = {"plain", "avx2", "avx512", NULL};

Isa isa_best(void) {
#if HAVE_X86_SIMD
    if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return ISA_AVX2;
#endif
    return ISA_PLAIN;
}
