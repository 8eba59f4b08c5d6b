/* add, subtract, multiply and divide, by a number or by the samples of a second image. */
#pragma once

#include "ops/arithmetic/reals.h"
#include "ops/engine/op.h"

typedef enum { OPERATOR_ADD, OPERATOR_SUBTRACT, OPERATOR_MULTIPLY, OPERATOR_DIVIDE } Operator;

typedef struct {
    Operator operation;
    const char *path; /* NULL for a number */
    double number;

    /* Planned for a second image, and zeros for a number. */
    SampleType other_type;
    int spread; /* how many samples of the input each of its samples serves: 1, or all of a pixel's */
} ArithmeticParams;

/* Each of the four becomes arithmetic_op, or a lookup. */
extern const Op add_op, subtract_op, multiply_op, divide_op, arithmetic_op;

#define CALCULATE(operation, a, b)                                                                             \
    ((operation) == OPERATOR_ADD        ? (a) + (b)                                                            \
     : (operation) == OPERATOR_SUBTRACT ? (a) - (b)                                                            \
     : (operation) == OPERATOR_MULTIPLY ? (a) * (b)                                                            \
                                        : (a) / (b))

/* Single precision gives the bytes that double does in two cases. One is a float32 result of numbers that a
 * float holds. The other is 16-bit integers: only a product that will be clipped is inexact, and no quotient
 * is near enough to a half to be rounded across it. */
SHARED_FN uint32_t calculate_in_float(Operator operation, float a, float b, float maxval, SampleType type) {
    return nearest_sample_to_float(CALCULATE(operation, a, b), maxval, type);
}

/* The second image's first sample for the band. */
static inline const uint8_t *band_other_samples(const Band *band) {
    const ArithmeticParams *params = (const ArithmeticParams *)band->stage->params;
    int64_t first = band->out_rows.first * row_samples(&band->stage->in) / params->spread;
    return band->operand + first * sample_bytes(params->other_type);
}
