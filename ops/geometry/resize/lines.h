/* The two inner loops of resize on the CPU, for each instruction set. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/simd.h"
#include "ops/geometry/resize/weights.h"

enum { LINE_STEP = 32 };

/* Runs of whole pixels, `stride` bytes apart. LINE_STEP bytes past the end of each may be read. */
typedef struct {
    const uint8_t *first;
    int64_t stride, count, size;
} Lines;

typedef struct {
    /* Makes one line as the weighted sum of `lines`, which are the inputs that `taps` names. */
    void (*blend)(const Shape *shape, const Lines *lines, Taps taps, const int32_t *weights, uint8_t *out);
    /* Makes column i of `lines`, in units of 1, 2, 4 or 8 bytes, into row i of `out`. The last line is
     * repeated up to a multiple of LINE_STEP lines, and their size may be rounded up to one too. */
    void (*transpose)(const Lines *lines, int unit, uint8_t *out, int64_t out_stride);
} LineTools;

extern const LineTools line_tools_plain, line_tools_avx2;

/* Calls an ALWAYS_INLINE function with `unit` as its last argument, compiled once for each value. */
#define WITH_UNIT(unit, function, ...)                                                                         \
    ((unit) == 1   ? function(__VA_ARGS__, 1)                                                                  \
     : (unit) == 2 ? function(__VA_ARGS__, 2)                                                                  \
     : (unit) == 4 ? function(__VA_ARGS__, 4)                                                                  \
                   : function(__VA_ARGS__, 8))
