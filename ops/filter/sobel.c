#include "ops/filter/sobel.h"

#include <math.h>

#include "ops/filter/chain.h"
#include "ops/filter/float_rows.h"

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, 1);
}

ALWAYS_INLINE SobelColumn column_at(const FloatRows *rows, int64_t at) {
    return (SobelColumn){rows->rows[0][at], rows->rows[1][at], rows->rows[2][at]};
}

ALWAYS_INLINE void sobel_block(const Stage *stage, const FloatRows *rows, int64_t at, float *restrict values) {
    for (int64_t i = 0, step = rows->channels; i < FLOAT_BLOCK; i++)
        values[i] = .25F * sqrtf(sobel_square(column_at(rows, at + i), column_at(rows, at + i + step),
                                              column_at(rows, at + i + 2 * step)));
}

ALWAYS_INLINE Status sobel(const Band *band, Error *error) {
    return filter_float_rows(band, (Size){3, 3}, sobel_block, error);
}
SIMD_CLONES(sobel)

static double cpu_cost(const Stage *stage) {
    return .5;
}

const Op sobel_op = {
    .name = "sobel",
    .summary = "Find edges: the gradient's magnitude",
    .details = "It is divided by 4, so a straight step from black to white gives white.\n"
               "Edge pixels are repeated, and alpha is left alone.",
    .examples = "gpuimg gray then sobel in.ppm edges.pgm",
    .kind = OP_ROWS,
    .expand = plan_chained_filter,
    .needs = needs,
    .cpu = SIMD_TABLE(sobel),
    .cpu_cost = cpu_cost,
};
