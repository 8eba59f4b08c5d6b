/* Mandelbrot counts for a row, many pixels at a time. They equal the plain loop's. */
#pragma once

#include "ops/source/mandel.h"

#if HAVE_X86_SIMD
void mandel_count_row_avx2(const MandelView *view, int32_t y, int32_t width, int32_t *counts);
void mandel_count_row_avx512(const MandelView *view, int32_t y, int32_t width, int32_t *counts);
#endif
