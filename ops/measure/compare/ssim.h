/* The structural similarity of Wang, Bovik, Sheikh and Simoncelli, in a Gaussian window. */
#pragma once

#include "ops/engine/op.h"

/* SSIM is averaged over the places where its whole window fits. Each value is cut to a multiple of
 * 1 / SSIM_UNIT, so that the sum is an integer and its order does not matter. */
enum { SSIM_RADIUS = 5, SSIM_TAPS = 2 * SSIM_RADIUS + 1, SSIM_UNIT = 1 << 28 };

/* The window goes down the columns first. Its weights are multiples of 2^-35, so at 8 bits those sums are
 * exact, and a device may fuse their multiplications and additions. */
typedef struct {
    double weights[SSIM_TAPS], mean_floor, variance_floor;
} SsimWindow;

SsimWindow ssim_window(uint32_t maxval);

/* The moments are weighted means: of each image's samples, of the sum of their squares, and of their product.
 */
enum { MOMENT_A, MOMENT_B, MOMENT_SQUARES, MOMENT_PRODUCT, MOMENTS };

/* The window's sum across, over columns that lie `step` apart. */
SHARED_FN double sum_across(const double *columns, int64_t step, const SsimWindow *window) {
    double sum = window->weights[SSIM_RADIUS] * columns[SSIM_RADIUS * step];
    for (int tap = 0; tap < SSIM_RADIUS; tap++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the caller has set every column */
        sum += window->weights[tap] * (columns[tap * step] + columns[(SSIM_TAPS - 1 - tap) * step]);
    return sum;
}

/* Four times the quotient, rounded to SSIM's units. On the card this is the usual exact division, without its
 * branch for numbers near the ends of a double's range: SSIM has none, and branches keep windows from
 * overlapping. */
SHARED_FN int32_t ssim_units(double above, double below) {
    const double scale = 4. * (int)SSIM_UNIT;
#ifdef __CUDA_ARCH__
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(below));
    inverse = __hiloint2double(__double2hiint(inverse), 1);
    double error = fma(-below, inverse, 1.);
    inverse = fma(inverse, fma(error, error, error), inverse);
    inverse = fma(inverse, fma(-below, inverse, 1.), inverse);
    double quotient = above * inverse;
    return (int32_t)fma(fma(inverse, fma(-below, quotient, above), quotient), scale, .5);
#else
    return (int32_t)(above / below * scale + .5);
#endif
}

SHARED_FN int32_t ssim_of(const double moments[MOMENTS], const SsimWindow *window) {
    double a = moments[MOMENT_A], b = moments[MOMENT_B], cross = a * b, norms = a * a + b * b;
    /* Both factors above the line are halved, which saves two multiplications and changes no bit. */
    double above =
        (cross + window->mean_floor / 2) * (moments[MOMENT_PRODUCT] - cross + window->variance_floor / 2);
    double below = (norms + window->mean_floor) * (moments[MOMENT_SQUARES] - norms + window->variance_floor);
    return ssim_units(above, below);
}

/* The band's rows that have a whole window, and the windows along each. Either may be none. */
SHARED_FN RowRange ssim_rows(const Shape *shape, RowRange rows) {
    RowRange inner = {max64(rows.first, SSIM_RADIUS), min64(rows.end, shape->height - SSIM_RADIUS)};
    inner.end = max64(inner.first, inner.end);
    return inner;
}

SHARED_FN int64_t ssim_columns(const Shape *shape) {
    return max64(shape->width + 1 - SSIM_TAPS, 0);
}
