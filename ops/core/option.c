#include "ops/core/option.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool scan_whole_number(const char **text, int64_t *value) {
    if (!isdigit((unsigned char)**text)) return false;
    for (*value = 0; isdigit((unsigned char)**text); ++*text)
        if (__builtin_mul_overflow(*value, 10, value) || __builtin_add_overflow(*value, **text - '0', value))
            return false;
    return true;
}

bool scan_real(const char **text, double *value) {
    char *end = NULL;
    *value = strtod(*text, &end);
    size_t length = (size_t)(end - *text);
    bool is_decimal = length > 0 && length <= strspn(*text, "0123456789+-.eE");
    *text = end;
    return is_decimal && isfinite(*value);
}

Status parse_integer(const Option *option, const char *text, void *field, Error *error) {
    int64_t value = 0;
    if (!scan_whole_number(&text, &value) || *text || (double)value < option->min ||
        (double)value > option->max)
        return FAIL_USAGE(error, "expected a whole number from %.0f to %.0f", option->min, option->max);
    *(int64_t *)field = value;
    return STATUS_OK;
}

Status parse_real(const Option *option, const char *text, void *field, Error *error) {
    double *value = field;
    if (scan_real(&text, value) && !*text && *value >= option->min && *value <= option->max) return STATUS_OK;
    return FAIL_USAGE(error, "expected a number from %g to %g", option->min, option->max);
}

Status parse_choice(const Option *option, const char *text, void *field, Error *error) {
    const char *const *choices = option->choices;
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) != 0) continue;
        *(int *)field = i;
        return STATUS_OK;
    }
    error_set(error, "expected %s", choices[0]);
    for (int i = 1; choices[0] && choices[i]; i++)
        error_set(error, "%s%s%s", error->cause, choices[i + 1] ? ", " : " or ", choices[i]);
    return STATUS_USAGE;
}

Status parse_text(const Option *option, const char *text, void *field, Error *error) {
    *(const char **)field = text;
    return STATUS_OK;
}

const Option *option_named(const Option *table, const char *name) {
    for (const Option *option = table; option && option->help; option++)
        if (option->name && strcmp(option->name, name) == 0) return option;
    return NULL;
}

Status option_store(const Option *option, const char *text, void *values, Error *error) {
    enum { SHOWN = 60 };
    if (!option->parse) {
        *(bool *)((char *)values + option->offset) = true;
        return STATUS_OK;
    }
    if (option->parse(option, text, (char *)values + option->offset, error) == STATUS_OK) return STATUS_OK;
    if (option->name)
        return FAIL_USAGE(error, "--%s '%.*s%s': %s", option->name, SHOWN, text,
                          strlen(text) > SHOWN ? "..." : "", error->cause);
    return FAIL_USAGE(error, "'%s': %s", text, error->cause);
}
