#include "ops/filter/convolve.h"

#include <math.h>

#include "ops/filter/chain.h"
#include "ops/filter/float_rows.h"

/* Within these, no sum overflows or loses bits to underflow. */
static const double MAX_WEIGHT = 1e9, MIN_WEIGHT = 1e-20, MIN_DIVISOR = 1e-9;

static const char BLANKS[] = " \t\r";

static Status scan_kernel_row(const char **text, float *weights, int *count, Error *error) {
    for (*count = 0; **text && !strchr(";\n", **text); ++*count) {
        const char *start = *text;
        double weight = 0;
        if (!scan_real(text, &weight) || fabs(weight) > MAX_WEIGHT || !strchr(",;\n \t\r", **text))
            return FAIL_USAGE(
                error, "expected a number of at most %g at '%.12s'; a kernel is written as '1,2,1;2,4,2;1,2,1'",
                MAX_WEIGHT, start);
        if (*count == MAX_KERNEL_SIDE)
            return FAIL_USAGE(error, "a kernel may have at most %d columns", MAX_KERNEL_SIDE);
        weights[*count] = fabs(weight) < MIN_WEIGHT ? 0 : (float)weight;
        *text += strspn(*text, BLANKS);
        *text += **text == ',';
        *text += strspn(*text, BLANKS);
    }
    return STATUS_OK;
}

/* Commas or blanks part the numbers, and semicolons or line ends the rows. */
static Status parse_kernel(const Option *option, const char *text, void *field, Error *error) {
    Kernel *kernel = field;
    for (kernel->height = 0; *(text += strspn(text, "; \t\r\n")); kernel->height++) {
        int count = 0;
        if (kernel->height == MAX_KERNEL_SIDE)
            return FAIL_USAGE(error, "a kernel may have at most %d rows", MAX_KERNEL_SIDE);
        TRY(scan_kernel_row(&text, kernel->weights[kernel->height], &count, error));
        if (kernel->height > 0 && count != kernel->width)
            return FAIL_USAGE(error, "row %d has %d numbers, but the first has %d", kernel->height + 1, count,
                              kernel->width);
        kernel->width = count;
    }
    return kernel->height > 0 ? STATUS_OK : FAIL_USAGE(error, "expected a kernel such as '1,2,1;2,4,2;1,2,1'");
}

static Status parse_divisor(const Option *option, const char *text, void *field, Error *error) {
    TRY(parse_real(option, text, field, error));
    return fabs(*(double *)field) >= MIN_DIVISOR ? STATUS_OK
                                                 : FAIL_USAGE(error, "expected a number other than 0");
}

static const Option options[] = {
    {.value = "KERNEL",
     .parse = parse_kernel,
     .offset = offsetof(ConvolveParams, kernel),
     .help = "rows of weights, such as '1,2,1;2,4,2;1,2,1', up to 21 a side"},
    {"divide", 0, "D", parse_divisor, offsetof(ConvolveParams, divisor), -1e12, 1e12,
     .help = "what each sum is divided by (default the weights' sum, or 1 if that is 0)"},
    {"offset", 0, "V", parse_real, offsetof(ConvolveParams, offset), -1e9, 1e9,
     .help = "what is then added, in sample values (default 0)"},
    {0},
};

static float to_16_bits(float weight) {
    int exponent = 0;
    float fraction = frexpf(weight, &exponent);
    return ldexpf(rintf(ldexpf(fraction, 16)), exponent - 16);
}

static Status plan(Stage *stage, Error *error) {
    ConvolveParams *params = stage->params;
    Kernel *kernel = &params->kernel;
    double sum = 0, magnitude = 0;
    for (int y = 0; y < kernel->height; y++) {
        for (int x = 0; x < kernel->width; x++) {
            float *weight = &kernel->weights[y][x];
            sum += *weight;
            magnitude += fabsf(*weight);
            if (stage->in.type == SAMPLE_U8) *weight = to_16_bits(*weight);
        }
    }
    /* Weights such as .1, .2 and -.3 add up to 0, but their floats do not quite. */
    bool cancels = fabs(sum) <= magnitude * 1e-7;
    params->scale = (float)(1 / (params->divisor != 0 ? params->divisor : cancels ? 1 : sum));
    params->shift = (float)params->offset;
    return STATUS_OK;
}

static RowRange needs(const Stage *stage, RowRange out) {
    return rows_around(&stage->in, out, ((const ConvolveParams *)stage->params)->kernel.height / 2);
}

ALWAYS_INLINE void convolve_block(const Stage *stage, const FloatRows *rows, int64_t at,
                                  float *restrict values) {
    const ConvolveParams *params = stage->params;
    float sums[FLOAT_BLOCK] = {0};
    for (int x = 0; x < params->kernel.width; x++, at += rows->channels) {
        for (int y = 0; y < params->kernel.height; y++) {
            float weight = params->kernel.weights[y][x];
            if (weight == 0) continue;
            for (int i = 0; i < FLOAT_BLOCK; i++)
                sums[i] += weight * rows->rows[y][at + i];
        }
    }
    for (int i = 0; i < FLOAT_BLOCK; i++)
        values[i] = sums[i] * params->scale + params->shift;
}

ALWAYS_INLINE Status convolve(const Band *band, Error *error) {
    const Kernel *kernel = &((const ConvolveParams *)band->stage->params)->kernel;
    return filter_float_rows(band, (Size){kernel->width, kernel->height}, convolve_block, error);
}
SIMD_CLONES(convolve)

static double cpu_cost(const Stage *stage) {
    const Kernel *kernel = &((const ConvolveParams *)stage->params)->kernel;
    return .2 + .04 * kernel->width * kernel->height;
}

const Op convolve_op = {
    .name = "convolve",
    .summary = "Filter with a kernel of your own",
    .details = "The kernel lies on the image as it is written, with its middle on the pixel.\n"
               "Edge pixels are repeated, and alpha is left alone.",
    .examples = "gpuimg convolve '0,-1,0;-1,5,-1;0,-1,0' in.ppm crisp.ppm\n"
                "gpuimg convolve '-1,-1,0;-1,0,1;0,1,1' --offset 128 in.pgm embossed.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(ConvolveParams),
    .expand = plan_chained_filter,
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(convolve),
    .cpu_cost = cpu_cost,
};
