/* What needs more digits than a double has, through MPFR. Numbers are decimal text that a parser here accepted.
 */
#pragma once

#include "ops/engine/op.h"
#include "ops/source/fractal/wide.h"

/* Both store the text itself. */
Status parse_point(const Option *option, const char *text, void *field, Error *error); /* RE,IM */
Status parse_span(const Option *option, const char *text, void *field, Error *error);

/* Everything below needs this to have succeeded. */
Status precise_load(Error *error);

/* With an exponent of zero. */
Wide plain_point(const char *point);

/* The real number that lies `part` of `parts` of the way between two spans, in equal ratios. */
Wide span_between(const char *from, const char *to, int64_t part, int64_t parts);

/* |point|^2 - 4, with `bits` of precision. */
Wide slack_of(const char *point, int64_t bits);

typedef struct {
    const char *start, *constant; /* points */
    int64_t bits, steps;
    Wide negligible; /* the orbit may end at a point whose square is smaller than this */
    TellProgress tell;
} OrbitRequest;

/* Appends normal Wides: the start, and at least one more. */
Status compute_orbit(OrbitRequest request, Bytes *points, Error *error);
