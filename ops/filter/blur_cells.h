/* The inner loops of the CPU's blur, for each instruction set. */
#pragma once

#include "ops/core/simd.h"

enum { CELL = 16 };

/* Samples that are convolved side by side: neighbours in a row on the way down, or in a column on the way
 * along. */
typedef struct {
    _Alignas(64) float at[CELL];
} Cell;

typedef struct {
    /* For i below CELL, out[i * step] is the sum of weights[t] * in[(i + t) * step], or grows by it if `adds`.
     * The taps are one chunk. */
    void (*convolve)(const Cell *in, Cell *out, int64_t step, const float *weights, int taps, bool adds);
    /* Turns CELL cells into out[0], out[out_step], and so on. */
    void (*transpose)(const Cell *in, Cell *out, int64_t out_step);
} CellLoops;

extern const CellLoops cell_loops[ISA_COUNT];
