#include "ops/source/fractal/precise.h"

#include <ctype.h>
#define MPFR_USE_NO_MACRO
#include <mpfr.h>

#include "ops/core/library.h"

/* clang-format off */
#define MPFR_FUNCTIONS(X) \
    X(mpfr_add) X(mpfr_clears) X(mpfr_cmp) X(mpfr_cmp_si) X(mpfr_div) X(mpfr_div_si) X(mpfr_fma) X(mpfr_get_d) \
    X(mpfr_get_d_2exp) X(mpfr_init2) X(mpfr_inits2) X(mpfr_mul) X(mpfr_mul_2ui) X(mpfr_pow) X(mpfr_set_si) \
    X(mpfr_sqr) X(mpfr_strtofr) X(mpfr_sub) X(mpfr_sub_si)
static struct { MPFR_FUNCTIONS(LIBRARY_POINTER) } mpfr;
/* clang-format on */
static Library library = {.purpose = "mandel",
                          .soname = "libmpfr.so.6",
                          .package = "libmpfr6",
                          LIBRARY_FUNCTIONS(MPFR_FUNCTIONS, mpfr)};

Status precise_load(Error *error) {
    return library_load(&library, error);
}

enum { ROUGH_BITS = 128, LARGEST = 1000000 };
#define SMALLEST_SPAN "1e-100000"

/* MPFR itself would also take "inf", "@" and more. */
static bool scan_decimal(const char **text) {
    const char *at = *text + (**text == '-' || **text == '+');
    size_t whole = strspn(at, "0123456789"),
           fraction = at[whole] == '.' ? strspn(at + whole + 1, "0123456789") : 0;
    if (whole + fraction == 0) return false;
    at += whole + (at[whole] == '.') + fraction;
    if (tolower((unsigned char)*at) == 'e') {
        at += 1 + (at[1] == '-' || at[1] == '+');
        if (!isdigit((unsigned char)*at)) return false;
        at += strspn(at, "0123456789");
    }
    *text = at;
    return true;
}

static const char *after_comma(const char *point) {
    const char *second = strchr(point, ',') + 1;
    return second + strspn(second, " ");
}

static void read_number(mpfr_t number, const char *text, int64_t bits) {
    mpfr.mpfr_init2(number, bits);
    mpfr.mpfr_strtofr(number, text, NULL, 10, MPFR_RNDN);
}

static Wide to_wide(const mpfr_t number) {
    long exponent = 0;
    double mantissa = mpfr.mpfr_get_d_2exp(&exponent, number, MPFR_RNDN);
    return wide_normal((Wide){mantissa, 0, (int32_t)exponent});
}

static Wide to_wide_point(const mpfr_t re, const mpfr_t im) {
    Wide turned = to_wide(im);
    return wide_add(to_wide(re), (Wide){0, turned.re, turned.exponent}, true);
}

Wide plain_point(const char *point) {
    mpfr_t re, im;
    read_number(re, point, MANTISSA_BITS + 1);
    read_number(im, after_comma(point), MANTISSA_BITS + 1);
    Wide plain = {mpfr.mpfr_get_d(re, MPFR_RNDN), mpfr.mpfr_get_d(im, MPFR_RNDN), 0};
    mpfr.mpfr_clears(re, im, (mpfr_ptr)NULL);
    return plain;
}

Status parse_point(const Option *option, const char *text, void *field, Error *error) {
    TRY(precise_load(error));
    const char *at = text;
    bool well_formed = scan_decimal(&at) && *at == ',';
    if (well_formed) at = after_comma(at);
    if (!well_formed || !scan_decimal(&at) || *at)
        return FAIL_USAGE(error, "expected two decimal numbers, such as -0.75,0.1");
    Wide point = plain_point(text);
    if (fmax(fabs(point.re), fabs(point.im)) > LARGEST)
        return FAIL_USAGE(error, "expected numbers from -1e6 to 1e6");
    *(const char **)field = text;
    return STATUS_OK;
}

Status parse_span(const Option *option, const char *text, void *field, Error *error) {
    TRY(precise_load(error));
    const char *at = text;
    mpfr_t span, smallest;
    read_number(span, text, ROUGH_BITS);
    read_number(smallest, SMALLEST_SPAN, ROUGH_BITS);
    bool good =
        scan_decimal(&at) && !*at && mpfr.mpfr_cmp(span, smallest) >= 0 && mpfr.mpfr_cmp_si(span, LARGEST) <= 0;
    mpfr.mpfr_clears(span, smallest, (mpfr_ptr)NULL);
    *(const char **)field = text;
    return good ? STATUS_OK
                : FAIL_USAGE(error, "expected a decimal number from " SMALLEST_SPAN " to 1e6, such as 2.5e-12");
}

Wide span_between(const char *from, const char *to, int64_t part, int64_t parts) {
    mpfr_t first, span, share;
    read_number(first, from, ROUGH_BITS);
    read_number(span, to, ROUGH_BITS);
    mpfr.mpfr_init2(share, ROUGH_BITS);
    mpfr.mpfr_set_si(share, part, MPFR_RNDN);
    mpfr.mpfr_div_si(share, share, max64(parts, 1), MPFR_RNDN);
    mpfr.mpfr_div(span, span, first, MPFR_RNDN);
    mpfr.mpfr_pow(span, span, share, MPFR_RNDN);
    mpfr.mpfr_mul(span, span, first, MPFR_RNDN);
    Wide result = to_wide(span);
    mpfr.mpfr_clears(first, span, share, (mpfr_ptr)NULL);
    return result;
}

Wide slack_of(const char *point, int64_t bits) {
    mpfr_t re, im;
    read_number(re, point, bits);
    read_number(im, after_comma(point), bits);
    mpfr.mpfr_sqr(re, re, MPFR_RNDN);
    mpfr.mpfr_sub_si(re, re, 4, MPFR_RNDN);
    mpfr.mpfr_fma(re, im, im, re, MPFR_RNDN);
    Wide slack = to_wide(re);
    mpfr.mpfr_clears(re, im, (mpfr_ptr)NULL);
    return slack;
}

/* It goes on well past 2, so that samples near it escape while they still follow it. */
static bool orbit_may_end(Wide point, Wide negligible) {
    return plain_norm(wide_plain(point, true)) > 256 ||
           wide_size(wide_normal(wide_multiply(point, point, true)), true) <= wide_size(negligible, true);
}

Status compute_orbit(OrbitRequest request, Bytes *points, Error *error) {
    mpfr_t re, im, c_re, c_im, sum, difference;
    read_number(re, request.start, request.bits);
    read_number(im, after_comma(request.start), request.bits);
    read_number(c_re, request.constant, request.bits);
    read_number(c_im, after_comma(request.constant), request.bits);
    mpfr.mpfr_inits2(request.bits, sum, difference, (mpfr_ptr)NULL);
    for (int64_t step = 0; !points->out_of_memory; step++) {
        Wide point = to_wide_point(re, im);
        bytes_append(points, &point, sizeof point);
        if (step > 0 && (step >= request.steps || orbit_may_end(point, request.negligible))) break;
        if (step % 1024 == 0 && request.tell) request.tell(step, request.steps);
        mpfr.mpfr_add(sum, re, im, MPFR_RNDN);
        mpfr.mpfr_sub(difference, re, im, MPFR_RNDN);
        mpfr.mpfr_mul(im, im, re, MPFR_RNDN);
        mpfr.mpfr_mul_2ui(im, im, 1, MPFR_RNDN);
        mpfr.mpfr_add(im, im, c_im, MPFR_RNDN);
        mpfr.mpfr_mul(re, sum, difference, MPFR_RNDN);
        mpfr.mpfr_add(re, re, c_re, MPFR_RNDN);
    }
    mpfr.mpfr_clears(re, im, c_re, c_im, sum, difference, (mpfr_ptr)NULL);
    return bytes_status(points, error);
}
