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

static bool scan_signed(const char **text, int64_t *value) {
    char sign = **text;
    if (sign != '+' && sign != '-') return false;
    ++*text;
    if (!scan_whole_number(text, value) || *value > MAX_SIDE) return false;
    if (sign == '-') *value = -*value;
    return true;
}

static bool is_offset(const char *text, Offset *offset) {
    return scan_signed(&text, &offset->x) && scan_signed(&text, &offset->y) && !*text;
}

Status parse_offset(const Option *option, const char *text, void *field, Error *error) {
    return is_offset(text, field) ? STATUS_OK : FAIL_USAGE(error, "expected +X+Y, such as +10+20 or -5+0");
}

Status parse_rectangle(const Option *option, const char *text, void *field, Error *error) {
    Rectangle *rectangle = field;
    if (scan_size(&text, &rectangle->size) && (!*text || is_offset(text, &rectangle->at))) return STATUS_OK;
    return FAIL_USAGE(error, "expected WIDTHxHEIGHT+X+Y, such as 640x480+10+20");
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
