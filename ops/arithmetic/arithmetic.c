#include "ops/arithmetic/arithmetic.h"

#include <inttypes.h>

#include "ops/arithmetic/real_runs.h"
#include "ops/color/lookup.h"
#include "ops/engine/operand.h"

static Status parse_other(const Option *option, const char *text, void *field, Error *error) {
    ArithmeticParams *params = field;
    const char *end = text;
    params->path = scan_real(&end, &params->number) && !*end ? NULL : text;
    if (params->path || params->number != 0 || params->operation != OPERATOR_DIVIDE) return STATUS_OK;
    return FAIL_USAGE(error, "cannot divide by zero");
}

static const Option options[] = {
    {.value = "FILE|NUMBER",
     .parse = parse_other,
     .help = "an image of the same size, gray or with IN's channels; or a number, such as -2 or 0.5"},
    {0},
};

static const char *operand_path(const void *params) {
    return ((const ArithmeticParams *)params)->path;
}

static uint32_t calculate_entry(const Stage *stage, uint32_t value) {
    const ArithmeticParams *params = stage->params;
    return nearest_sample(CALCULATE(params->operation, value, params->number), limits_of(&stage->out),
                          stage->out.type);
}

static Status plan_second_image(Stage *stage, ArithmeticParams *params, Error *error) {
    const Shape *in = &stage->in, *other = &operand_image(stage->operand, 0)->shape;
    if (other->width != in->width || other->height != in->height)
        return FAIL(error, "it is %" PRId64 "x%" PRId64 " and %s is %" PRId64 "x%" PRId64 "; %s needs one size",
                    in->width, in->height, params->path, other->width, other->height, stage->name);
    if (other->channels != in->channels && other->channels != 1)
        return FAIL(error, "%s has %d channels, and %s needs it to be gray or to have this image's %d",
                    params->path, other->channels, stage->name, in->channels);
    params->other_type = other->type;
    params->spread = in->channels / other->channels;
    return STATUS_OK;
}

static Status plan(Stage *stage, Error *error) {
    ArithmeticParams *params = stage->params;
    if (params->path)
        TRY(plan_second_image(stage, params, error));
    else if (stage->in.type == SAMPLE_U8)
        return stage_become_lookup(stage, calculate_entry, calculate_entry, error);
    else if (stage->in.type == SAMPLE_F32)
        params->number = (float)params->number; /* as in NumPy */
    return stage_become(stage, &arithmetic_op, params, error);
}

#define WITH_OPERATOR(operation, function, ...)                                                                \
    ((operation) == OPERATOR_ADD        ? function(__VA_ARGS__, OPERATOR_ADD)                                  \
     : (operation) == OPERATOR_SUBTRACT ? function(__VA_ARGS__, OPERATOR_SUBTRACT)                             \
     : (operation) == OPERATOR_MULTIPLY ? function(__VA_ARGS__, OPERATOR_MULTIPLY)                             \
                                        : function(__VA_ARGS__, OPERATOR_DIVIDE))

/* The usual case, of two images of one type, needs no doubles. */
ALWAYS_INLINE void calculate_alike(const Band *band, SampleType type, Operator operation) {
    const uint8_t *restrict in = band->in, *restrict other = band_other_samples(band);
    uint8_t *restrict out = band->out;
    float maxval = (float)band->stage->out.maxval;
    for (int64_t i = 0, count = band_in_samples(band); i < count; i++) {
        float a = float_of_sample((uint32_t)sample_bits(in, i, type), type);
        float b = float_of_sample((uint32_t)sample_bits(other, i, type), type);
        put_sample_bits(out, i, type, calculate_in_float(operation, a, b, maxval, type));
    }
}

ALWAYS_INLINE void calculate_run(double *restrict a, const double *restrict b, int64_t count,
                                 Operator operation) {
    for (int64_t i = 0; i < count; i++)
        a[i] = CALCULATE(operation, a[i], b[i]);
}

/* Gives each of the first values `spread` places. */
static void spread_out(double *reals, int64_t count, int spread) {
    for (int64_t i = count - 1; i >= 0; i--)
        for (int64_t place = i * spread; place < (i + 1) * spread; place++)
            reals[place] = reals[i];
}

ALWAYS_INLINE void calculate_in_runs(const Band *band, const ArithmeticParams *params) {
    double a[REAL_RUN], b[REAL_RUN];
    for (int i = 0; i < REAL_RUN; i++)
        b[i] = params->number;
    for (int64_t first = 0, total = band_in_samples(band); first < total; first += REAL_RUN) {
        int64_t count = min64(REAL_RUN, total - first);
        load_reals(band->in, band->stage->in.type, first, count, a);
        if (params->spread > 0)
            load_reals(band_other_samples(band), params->other_type, first / params->spread,
                       count / params->spread, b);
        if (params->spread > 1) spread_out(b, count / params->spread, params->spread);
        WITH_OPERATOR(params->operation, calculate_run, a, b, count);
        store_reals(a, band->out, &band->stage->out, first, count);
    }
}

ALWAYS_INLINE Status calculate(const Band *band, Error *error) {
    const ArithmeticParams *params = band->stage->params;
    SampleType type = band->stage->in.type;
    if (params->spread != 1 || params->other_type != type || type == SAMPLE_I32)
        calculate_in_runs(band, params);
    else if (type == SAMPLE_U8)
        WITH_OPERATOR(params->operation, calculate_alike, band, SAMPLE_U8);
    else if (type == SAMPLE_U16)
        WITH_OPERATOR(params->operation, calculate_alike, band, SAMPLE_U16);
    else
        WITH_OPERATOR(params->operation, calculate_alike, band, SAMPLE_F32);
    return STATUS_OK;
}
SIMD_CLONES(calculate)

const Op arithmetic_op = {
    .name = "arithmetic",
    .kind = OP_ROWS,
    .params_size = sizeof(ArithmeticParams),
    .cpu = SIMD_TABLE(calculate),
};

#define ARITHMETIC_OP(operation)                                                                               \
    .details =                                                                                                 \
        "It works on every sample, alpha included, and takes values as they are, whatever the maxval.\n"       \
        "The result has IN's type. Integers are rounded, a half to the even one, and clipped;\n"               \
        "to keep fractions and negative values, start with 'cast float32'.",                                   \
    .kind = OP_ROWS, .takes = TAKES_WIDE, .options = options, .params_size = sizeof(ArithmeticParams),         \
    .defaults = &(const ArithmeticParams){operation}, .operand_path = operand_path, .plan = plan

const Op add_op = {
    .name = "add",
    .summary = "Add a number or another image",
    .examples = "gpuimg add 20 in.pgm out.pgm",
    ARITHMETIC_OP(OPERATOR_ADD),
};

const Op subtract_op = {
    .name = "subtract",
    .summary = "Subtract a number or another image",
    .examples = "gpuimg subtract in.pgm in.pgm black.pgm",
    ARITHMETIC_OP(OPERATOR_SUBTRACT),
};

const Op multiply_op = {
    .name = "multiply",
    .summary = "Multiply by a number or another image",
    .examples = "gpuimg multiply 1.5 in.ppm out.ppm",
    ARITHMETIC_OP(OPERATOR_MULTIPLY),
};

const Op divide_op = {
    .name = "divide",
    .summary = "Divide by a number or another image",
    .examples = "gpuimg cast float32 then divide 255 in.ppm out.npy",
    ARITHMETIC_OP(OPERATOR_DIVIDE),
};
