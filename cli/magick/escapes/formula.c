#include "cli/magick/escapes/formula.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "cli/magick/escapes/statistics.h"
#include "cli/magick/images/steps.h"

static bool take(const char **text, const char *mark) {
    *text += strspn(*text, " ");
    if (strncasecmp(*text, mark, strlen(mark)) != 0) return false;
    *text += strlen(mark);
    return true;
}

/* Returns the index of the whole word that it steps past, or UNSET. */
static int take_word(const char **text, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        const char *rest = *text;
        if (!take(&rest, words[i]) || isalnum((unsigned char)*rest) || *rest == '.' || *rest == '_') continue;
        *text = rest;
        return i;
    }
    return UNSET;
}

static Status refuse(const char *rest, Error *error) {
    if (!*rest) return FAIL_USAGE(error, "the formula ends too soon");
    return FAIL_USAGE(error, "gpuimg does not support the formula from '%s' on", show_name(rest).text);
}

static Status expect(const char **text, const char *mark, Error *error) {
    return take(text, mark) ? STATUS_OK : refuse(*text, error);
}

static Status scan_variable(Subject *subject, const char **text, double *value, Error *error) {
    static const char *const statistics[] = {[STATISTIC_MEAN] = "mean",
                                             [STATISTIC_DEVIATION] = "standard_deviation",
                                             [STATISTIC_MIN] = "minima",
                                             [STATISTIC_MAX] = "maxima",
                                             NULL};
    static const char *const facts[] = {"w",      "h", "page.width", "page.height",  "page.x",
                                        "page.y", "n", "t",          "quantumrange", NULL};
    int statistic = take_word(text, statistics), fact = statistic == UNSET ? take_word(text, facts) : UNSET;
    if (statistic == UNSET && fact == UNSET) return refuse(*text, error);
    if (!subject) return STATUS_OK;
    if (statistic != UNSET) {
        TRY(measure_statistic(subject, statistic, value, error));
        *value /= QUANTUM_RANGE;
        return STATUS_OK;
    }
    TRY(describe(subject, false, error));
    Size size = size_of(&subject->description.shape);
    Rectangle page = page_of(&subject->description.metadata, size);
    *value = (double)(int64_t[]){size.width, size.height,    page.size.width, page.size.height,      page.at.x,
                                 page.at.y,  subject->count, subject->index,  (int64_t)QUANTUM_RANGE}[fact];
    return STATUS_OK;
}

/* "u." asks about the list's first image, "v." about its second, and "s." about the present one. */
static Status scan_any_variable(Subject *subject, const char **text, double *value, Error *error) {
    int64_t index = take(text, "u.") ? 0 : take(text, "v.") ? 1 : UNSET;
    if (index == UNSET) take(text, "s.");
    if (index == UNSET || !subject) return scan_variable(subject, text, value, error);
    index %= subject->count;
    Subject other = {subject->session, subject->image - subject->index + index, subject->style, index,
                     subject->count};
    Status status = scan_variable(&other, text, value, error);
    metadata_free(&other.description.metadata);
    return status;
}

/* A number, a variable, a formula in parentheses, or a function's result. */
static Status scan_value(Subject *subject, const char **text, double *value, Error *error) {
    enum { WITH_TWO_ARGUMENTS = 2 };
    static const char *const functions[] = {"min", "max", "int", "floor", "ceil", "round", "abs", "sqrt", NULL};
    *text += strspn(*text, " ");
    if (isdigit((unsigned char)**text) || **text == '.')
        return scan_real(text, value) ? STATUS_OK : refuse(*text, error);
    int function = take_word(text, functions);
    if (function == UNSET && **text != '(') return scan_any_variable(subject, text, value, error);
    double a = 0, b = 0;
    TRY(expect(text, "(", error));
    TRY(scan_formula(subject, text, &a, error));
    if (function != UNSET && function < WITH_TWO_ARGUMENTS) {
        TRY(expect(text, ",", error));
        TRY(scan_formula(subject, text, &b, error));
    }
    *value = function == UNSET ? a : (double[]){fmin(a, b), fmax(a, b),    floor(a), floor(a),
                                                ceil(a),    floor(a + .5), fabs(a),  sqrt(a)}[function];
    return expect(text, ")", error);
}

enum { RANK_OF_POWER = 6 };

/* A mark stands before any that it starts with. */
enum { OR, AND, EQUAL, UNEQUAL, AT_MOST, AT_LEAST, LESS, MORE, PLUS, MINUS, TIMES, OVER, MODULO, POWER };

static const struct {
    const char *mark;
    int rank; /* a higher one binds more tightly */
} operators[] = {[OR] = {"||", 0},      [AND] = {"&&", 1},
                 [EQUAL] = {"==", 2},   [UNEQUAL] = {"!=", 2},
                 [AT_MOST] = {"<=", 3}, [AT_LEAST] = {">=", 3},
                 [LESS] = {"<", 3},     [MORE] = {">", 3},
                 [PLUS] = {"+", 4},     [MINUS] = {"-", 4},
                 [TIMES] = {"*", 5},    [OVER] = {"/", 5},
                 [MODULO] = {"%", 5},   [POWER] = {"^", RANK_OF_POWER}};

static double operate(size_t index, double a, double b) {
    const double results[] = {
        [OR] = a != 0 || b != 0, [AND] = a != 0 && b != 0, [EQUAL] = a == b, [UNEQUAL] = a != b,
        [AT_MOST] = a <= b,      [AT_LEAST] = a >= b,      [LESS] = (a < b), [MORE] = (a > b),
        [PLUS] = a + b,          [MINUS] = a - b,          [TIMES] = a * b,  [OVER] = a / b,
        [MODULO] = fmod(a, b),   [POWER] = pow(a, b)};
    return results[index];
}

/* Stops before an operator of a lower rank than `least`. */
static Status scan_operations(Subject *subject, const char **text, int least, double *value, Error *error) {
    bool negates = take(text, "-");
    TRY(negates ? scan_operations(subject, text, RANK_OF_POWER, value, error)
                : scan_value(subject, text, value, error));
    if (negates) *value = 0 - *value;
    for (;;) {
        size_t found = 0;
        while (found < COUNT_OF(operators) &&
               (operators[found].rank < least || !take(text, operators[found].mark)))
            found++;
        if (found == COUNT_OF(operators)) return STATUS_OK;
        double right = 0;
        TRY(scan_operations(subject, text, operators[found].rank + 1, &right, error));
        *value = operate(found, *value, right);
    }
}

Status scan_formula(Subject *subject, const char **text, double *value, Error *error) {
    *value = 0;
    TRY(scan_operations(subject, text, 0, value, error));
    if (!take(text, "?")) return STATUS_OK;
    double if_true = 0, if_false = 0;
    TRY(scan_formula(subject, text, &if_true, error));
    TRY(expect(text, ":", error));
    TRY(scan_formula(subject, text, &if_false, error));
    *value = *value != 0 ? if_true : if_false;
    return STATUS_OK;
}

Status print_formula(Subject *subject, const char *text, Bytes *out, Error *error) {
    double value = 0;
    TRY(scan_formula(subject, &text, &value, error));
    if (*text) return refuse(text, error);
    bytes_printf(out, "%.6g", value);
    return STATUS_OK;
}
