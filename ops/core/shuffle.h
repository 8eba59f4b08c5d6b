/* Rearranges a row by repeating one byte shuffle. Compilers do not find these by themselves. */
#pragma once

#include "ops/core/simd.h"

typedef struct {
    uint8_t source[64]; /* for each byte of an output step, its offset in the input step */
    int in_step;        /* negative to walk the input backwards */
    int out_step;
} Shuffle;

typedef struct {
    int width; /* the longest step, in bytes */
    /* Writes exactly `size` bytes, and reads `width` bytes at each input step. */
    void (*run)(const Shuffle *shuffle, const uint8_t *in, uint8_t *out, int64_t size);
} Shuffler;

#if HAVE_X86_SIMD
extern const Shuffler shuffler_avx2, shuffler_avx512;
#endif
