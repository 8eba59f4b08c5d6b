#include "ops/core/geometry.h"

#include "ops/core/image.h"

static bool scan_side(const char **text, int64_t *side) {
    return scan_whole_number(text, side) && *side >= 1 && *side <= MAX_SIDE;
}

static bool scan_times(const char **text) {
    if (**text != 'x' && **text != 'X') return false;
    ++*text;
    return true;
}

static bool scan_size(const char **text, Size *size) {
    return scan_side(text, &size->width) && scan_times(text) && scan_side(text, &size->height);
}

Status parse_size(const Option *option, const char *text, void *field, Error *error) {
    if (scan_size(&text, field) && !*text) return STATUS_OK;
    return FAIL_USAGE(error, "expected WIDTHxHEIGHT, each from 1 to 2147483647, such as 640x480");
}

Status parse_factors(const Option *option, const char *text, void *field, Error *error) {
    Size *factors = field;
    if (scan_side(&text, &factors->width)) {
        factors->height = factors->width;
        if (!*text || (scan_times(&text) && scan_side(&text, &factors->height) && !*text)) return STATUS_OK;
    }
    return FAIL_USAGE(error, "expected a whole number from 1 up, or two of them such as 2x3");
}
