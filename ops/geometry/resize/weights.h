/* Which inputs each output of resize draws on, and how much. */
#pragma once

#include "ops/core/numbers.h"

typedef enum {
    FILTER_BOX,
    FILTER_BILINEAR,
    FILTER_BICUBIC,
    FILTER_LANCZOS,
    FILTER_CATROM, /* another name for bicubic */
    FILTER_MITCHELL,
    FILTER_HERMITE,
    FILTER_GAUSSIAN,
    FILTER_QUADRATIC,
    FILTER_SPLINE,
    FILTER_ROBIDOUX,
    FILTER_ROBIDOUX_SHARP,
    FILTER_LANCZOS2,
    FILTER_LANCZOS_SHARP,
    FILTER_LANCZOS2_SHARP,
    FILTER_HANN,
    FILTER_HAMMING,
    FILTER_BLACKMAN,
    FILTER_BARTLETT,
    FILTER_WELCH,
    FILTER_COSINE,
    FILTER_KAISER,
    FILTER_PARZEN,
    FILTER_BOHMAN,
    FILTER_SINC,
    FILTER_JINC,
    FILTER_LAGRANGE,
    FILTER_SPLINE16,
    FILTER_MAGIC_2013,
    FILTER_MAGIC_2021,
    FILTER_AREA,    /* each input counts as much as the output covers of it, as in ImageMagick's -scale */
    FILTER_NEAREST, /* as in Pillow */
    FILTER_SAMPLE,  /* the same but for ties, as in ImageMagick's -sample */
} Filter;

/* In the order of Filter, ended by NULL. */
extern const char *const filter_names[];

/* True for the filters that copy one input, and have no weights. */
static inline bool filter_picks(Filter filter) {
    return filter >= FILTER_NEAREST;
}

/* The height of a filter's curve, `x` pixels from its centre. The last three filters have none. */
double filter_response(Filter filter, double x);

/* Weights come in groups that fill 16 bytes; the last is filled up with zeros. */
enum { WEIGHT_BITS = 22, WEIGHT_GROUP = 4 };

/* The inputs of one output. Both ends move one way only along an axis. */
typedef struct {
    int32_t first, count;
    int32_t weights_at; /* counted in weights, from the start of the table */
    int32_t total;      /* of the weights, which rounding leaves only near 1 << WEIGHT_BITS */
} Taps;

typedef struct {
    int64_t in, out;
    double extent; /* of the picture, in input pixels: less than `in` if the last is only partly covered */
    Filter filter;
} Axis;

/* No output has more inputs than this. */
int64_t axis_max_taps(const Axis *axis);

/* The most weights that axis_weigh() adds. */
int64_t axis_max_weights(const Axis *axis);

/* Fills in one Taps for each output, and adds their weights to the zeroed `table` from index `*used` on.
 * False if memory ran out. */
bool axis_weigh(const Axis *axis, Taps *taps, int32_t *table, int64_t *used);

SHARED_FN const int32_t *weights_of(const void *table, Taps taps) {
    return (const int32_t *)table + taps.weights_at;
}
