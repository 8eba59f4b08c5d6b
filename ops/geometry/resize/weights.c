/* The order of the floating-point operations is part of the result: it decides how ties round. */
#include "ops/geometry/resize/weights.h"

#include <math.h>
#include <stdlib.h>

const char *const filter_names[] = {
    "box",      "bilinear",      "bicubic",        "lanczos",  "catrom",    "mitchell",
    "hermite",  "gaussian",      "quadratic",      "spline",   "robidoux",  "robidoux-sharp",
    "lanczos2", "lanczos-sharp", "lanczos2-sharp", "hann",     "hamming",   "blackman",
    "bartlett", "welch",         "cosine",         "kaiser",   "parzen",    "bohman",
    "sinc",     "jinc",          "lagrange",       "spline16", "magic2013", "magic2021",
    "area",     "nearest",       "sample",         NULL};

static double sinc(double x) {
    return x == 0 ? 1 : sin(x * M_PI) / (x * M_PI);
}

/* Mitchell and Netravali's cubic, with B = C = 1/3. */
static double mitchell(double distance) {
    if (distance < 1) return ((21 * distance - 36) * distance * distance + 16) / 18;
    return (((36 - 7 * distance) * distance - 60) * distance + 32) / 18;
}

/* Any other cubic of their family, with B + 2C = 1 as they advise. */
static double keys_cubic(double distance, double b) {
    double c = (1 - b) / 2, rest = 2 - distance;
    if (distance >= 1) return ((b / 6 + c) * rest - c) * rest * rest;
    return ((2 - 1.5 * b - c) * distance + 2 * b + c - 3) * distance * distance + 1 - b / 3;
}

static double quadratic(double x) {
    double distance = fmin(fabs(x), 1.5);
    return distance < .5 ? .75 - x * x : (distance - 1.5) * (distance - 1.5) / 2;
}

/* Costella's magic kernel is the quadratic, sharpened by a few taps. They are listed from the centre outwards.
 */
static double sharpened_quadratic(double x, const double *taps, int count) {
    double sum = 0;
    for (int i = 1 - count; i < count; i++)
        sum += taps[abs(i)] * quadratic(x - i);
    return sum;
}

/* The modified Bessel function of order 0, by its series. */
static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 24; k++)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

#define KAISER_BETA 6.5
#define JINC_THIRD_ZERO 3.2383154841662362

/* The sharp kinds of Lanczos are narrower by these factors. */
#define SHARP_3 .981251
#define SHARP_2 .954996

static double support(Filter filter) {
    switch (filter) {
    case FILTER_BOX:
        return .5;
    case FILTER_BILINEAR:
    case FILTER_HERMITE:
        return 1;
    case FILTER_QUADRATIC:
        return 1.5;
    case FILTER_LANCZOS2_SHARP:
        return 2 * SHARP_2;
    case FILTER_LANCZOS_SHARP:
        return 3 * SHARP_3;
    case FILTER_LANCZOS:
    case FILTER_WELCH:
    case FILTER_COSINE:
        return 3;
    case FILTER_HANN:
    case FILTER_HAMMING:
    case FILTER_BLACKMAN:
    case FILTER_BARTLETT:
    case FILTER_KAISER:
    case FILTER_PARZEN:
    case FILTER_BOHMAN:
    case FILTER_SINC:
        return 4;
    case FILTER_JINC:
        return JINC_THIRD_ZERO;
    case FILTER_MAGIC_2013:
        return 2.5;
    case FILTER_MAGIC_2021:
        return 4.5;
    default:
        return 2;
    }
}

double filter_response(Filter filter, double x) {
    if (filter == FILTER_BOX) return x > -.5 && x <= .5;
    double distance = fabs(x), share = distance / support(filter);
    if (distance >= support(filter)) return 0;
    switch (filter) {
    case FILTER_BILINEAR:
        return 1 - distance;
    case FILTER_LANCZOS:
        return sinc(x) * sinc(x / 3);
    case FILTER_MITCHELL:
        return mitchell(distance);
    case FILTER_HERMITE:
        return (2 * distance - 3) * x * x + 1;
    case FILTER_GAUSSIAN:
        return exp(-2 * x * x);
    case FILTER_QUADRATIC:
        return quadratic(x);
    case FILTER_SPLINE:
        return keys_cubic(distance, 1);
    case FILTER_ROBIDOUX:
        return keys_cubic(distance, .378216);
    case FILTER_ROBIDOUX_SHARP:
        return keys_cubic(distance, .262015);
    case FILTER_LANCZOS2:
        return sinc(x) * sinc(share);
    case FILTER_LANCZOS_SHARP:
        return sinc(x / SHARP_3) * sinc(share);
    case FILTER_LANCZOS2_SHARP:
        return sinc(x / SHARP_2) * sinc(share);
    case FILTER_HANN:
        return sinc(x) * (.5 + .5 * cos(M_PI * share));
    case FILTER_HAMMING:
        return sinc(x) * (.54 + .46 * cos(M_PI * share));
    case FILTER_BLACKMAN:
        return sinc(x) * (.42 + .5 * cos(M_PI * share) + .08 * cos(2 * M_PI * share));
    case FILTER_BARTLETT:
        return sinc(x) * (1 - share);
    case FILTER_WELCH:
        return sinc(x) * (1 - share * share);
    case FILTER_COSINE:
        return sinc(x) * cos(M_PI_2 * share);
    case FILTER_KAISER:
        return sinc(x) * bessel_i0(KAISER_BETA * sqrt(1 - share * share)) / bessel_i0(KAISER_BETA);
    case FILTER_PARZEN:
        return sinc(x) * keys_cubic(2 * share, 1) * 1.5;
    case FILTER_BOHMAN:
        return sinc(x) * ((1 - share) * cos(M_PI * share) + sin(M_PI * share) / M_PI);
    case FILTER_SINC:
        return sinc(x);
    case FILTER_JINC:
        return x == 0 ? 1 : j1(M_PI * x) / (M_PI_2 * x);
    case FILTER_LAGRANGE:
        return (distance - 1) * (distance - 2) * (distance < 1 ? (distance + 1) / 2 : (3 - distance) / 6);
    case FILTER_SPLINE16:
        if (distance < 1) return ((distance - 1.8) * distance - .2) * distance + 1;
        return (distance - 1) * (distance - 2) * (2.4 - distance) / 3;
    case FILTER_MAGIC_2013:
        return sharpened_quadratic(x, (const double[]){6, -1}, 2) / 4;
    case FILTER_MAGIC_2021:
        return sharpened_quadratic(x, (const double[]){204, -35, 6, -1}, 4) / 144;
    default:
        if (distance < 1) return (1.5 * distance - 2.5) * distance * distance + 1;
        return (((distance - 5) * distance + 8) * distance - 4) * -.5;
    }
}

static double scale(const Axis *axis) {
    return axis->extent / (double)axis->out;
}

static double stretch(const Axis *axis) {
    return scale(axis) > 1 ? scale(axis) : 1;
}

static double reach(const Axis *axis) {
    return axis->filter == FILTER_AREA ? (scale(axis) + 1) / 2 : support(axis->filter) * stretch(axis);
}

static double centre(const Axis *axis, int64_t output) {
    return ((double)output + .5) * scale(axis);
}

int64_t axis_max_taps(const Axis *axis) {
    return min64((int64_t)ceil(2 * reach(axis)) + 1, axis->in);
}

int64_t axis_max_weights(const Axis *axis) {
    return axis->out * round_up(axis_max_taps(axis), WEIGHT_GROUP);
}

/* How much of an input lies under an output whose centre is `offset` inputs from its own. */
static double coverage(const Axis *axis, double offset) {
    return fmax(fmin(reach(axis) - fabs(offset), fmin(scale(axis), 1)), 0);
}

/* Returns the total of the weights. */
static int32_t weigh(const Axis *axis, int64_t output, Taps taps, double *exact, int32_t *weights) {
    double middle = centre(axis, output), step = 1 / stretch(axis), sum = 0;
    for (int32_t i = 0; i < taps.count; i++) {
        int32_t input = taps.first + i;
        double offset = input - middle + .5;
        exact[i] =
            axis->filter == FILTER_AREA ? coverage(axis, offset) : filter_response(axis->filter, offset * step);
        if (input == axis->in - 1) exact[i] *= axis->extent - input;
        sum += exact[i];
    }
    int32_t total = 0;
    for (int32_t i = 0; i < taps.count && sum != 0; i++) {
        double weight = exact[i] / sum * (1 << WEIGHT_BITS);
        weights[i] = (int32_t)(weight + copysign(.5, weight));
        total += weights[i];
    }
    return total;
}

static bool weigh_alike(const Axis *axis, const Taps *taps, int64_t earlier, int64_t output) {
    return taps[earlier].count == taps[output].count && taps[output].first + taps[output].count < axis->in &&
           taps[earlier].first - centre(axis, earlier) == taps[output].first - centre(axis, output);
}

bool axis_weigh(const Axis *axis, Taps *taps, int32_t *table, int64_t *used) {
    double *exact = malloc((size_t)axis_max_taps(axis) * sizeof *exact);
    if (!exact) return false;
    /* Simple ratios repeat their weights. Sharing them saves sines here, and cache later. */
    int64_t period = axis->out / gcd64(axis->in, axis->out);
    for (int64_t i = 0; i < axis->out; i++) {
        int64_t first = max64((int64_t)(centre(axis, i) - reach(axis) + .5), 0);
        int64_t end = min64((int64_t)(centre(axis, i) + reach(axis) + .5), axis->in);
        taps[i] =
            (Taps){.first = (int32_t)first, .count = (int32_t)(end - first), .weights_at = (int32_t)*used};
        if (i >= period && weigh_alike(axis, taps, i - period, i)) {
            taps[i].weights_at = taps[i - period].weights_at;
            taps[i].total = taps[i - period].total;
        } else {
            taps[i].total = weigh(axis, i, taps[i], exact, table + *used);
            *used += round_up(taps[i].count, WEIGHT_GROUP);
        }
    }
    free(exact);
    return true;
}
