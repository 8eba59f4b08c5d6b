#include "ops/measure/compare/ssim.h"

#include <math.h>

SsimWindow ssim_window(uint32_t maxval) {
    const double sigma = 1.5;
    SsimWindow window = {.mean_floor = .01 * maxval * .01 * maxval,
                         .variance_floor = .03 * maxval * .03 * maxval};
    double total = 0, rest = 1;
    for (int i = 0; i < SSIM_TAPS; i++)
        total += window.weights[i] = exp(-(i - SSIM_RADIUS) * (i - SSIM_RADIUS) / (2 * sigma * sigma));
    for (int i = 0; i < SSIM_TAPS; i++)
        rest -= window.weights[i] = round(window.weights[i] / total * 0x1p35) / 0x1p35;
    window.weights[SSIM_RADIUS] += rest;
    return window;
}
