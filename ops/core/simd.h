/* Instruction sets. Each op has a table of CPU functions with one slot for each. */
#pragma once

#include "ops/core/numbers.h"

typedef enum { ISA_PLAIN, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

/* In the order of Isa, ended by NULL. */
extern const char *const isa_names[];

Isa isa_best(void);

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Before a loop whose pointers GCC cannot tell apart. Clang checks them at run time. */
#ifdef __clang__
#define INDEPENDENT_ITERATIONS
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

#ifdef __x86_64__
#define HAVE_X86_SIMD 1
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
#define TARGET_AVX512 __attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")))
#define IF_X86(function) function
#else
#define HAVE_X86_SIMD 0
#define TARGET_AVX2 __attribute__((unused))
#define TARGET_AVX512 __attribute__((unused))
#define IF_X86(function) NULL
#endif

/* For loops that the compiler vectorises well: compiles the ALWAYS_INLINE band function `name` once for
 * each instruction set, as name_plain, name_avx2 and name_avx512. */
#define SIMD_CLONE(target, clone, name)                                                                        \
    target static Status clone(const Band *band, Error *error) {                                               \
        return name(band, error);                                                                              \
    }
#define SIMD_CLONES(name)                                                                                      \
    SIMD_CLONE(, name##_plain, name)                                                                           \
    SIMD_CLONE(TARGET_AVX2, name##_avx2, name)                                                                 \
    SIMD_CLONE(TARGET_AVX512, name##_avx512, name)

#define SIMD_TABLE(name)                                                                                       \
    { name##_plain, IF_X86(name##_avx2), IF_X86(name##_avx512) }

/* Calls an ALWAYS_INLINE function with `flag` as its last argument, compiled once for each value. */
#define WITH_CONSTANT(flag, function, ...) ((flag) ? function(__VA_ARGS__, true) : function(__VA_ARGS__, false))
