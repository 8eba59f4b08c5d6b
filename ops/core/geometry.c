#include "ops/core/geometry.h"

#include <strings.h>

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

static Status parse_pair(const char *text, int least, Size *pair, Error *error) {
    if (scan_whole_number(&text, &pair->width)) {
        pair->height = pair->width;
        if ((!scan_times(&text) || scan_whole_number(&text, &pair->height)) && !*text &&
            min64(pair->width, pair->height) >= least && max64(pair->width, pair->height) <= MAX_SIDE)
            return STATUS_OK;
    }
    return FAIL_USAGE(error, "expected a whole number from %d up, or two of them such as 2x3", least);
}

Status parse_factors(const Option *option, const char *text, void *field, Error *error) {
    return parse_pair(text, 1, field, error);
}

Status parse_margins(const Option *option, const char *text, void *field, Error *error) {
    return parse_pair(text, 0, field, error);
}

Rectangle part_inside(Rectangle rectangle, Size image) {
    Offset first = {clamp64(rectangle.at.x, 0, image.width), clamp64(rectangle.at.y, 0, image.height)};
    Offset end = {clamp64(rectangle.at.x + rectangle.size.width, 0, image.width),
                  clamp64(rectangle.at.y + rectangle.size.height, 0, image.height)};
    return (Rectangle){{end.x - first.x, end.y - first.y}, first};
}

const char *const gravity_names[] = {"northwest", "north",     "northeast", "west",      "center",
                                     "east",      "southwest", "south",     "southeast", NULL};

Status parse_gravity(const Option *option, const char *text, void *field, Error *error) {
    static const char *const spellings[] = {"north-west", "north",      "north-east", "west",      "centre",
                                            "east",       "south-west", "south",      "south-east"};
    static const char *const initials[] = {"nw", "n", "ne", "w", "c", "e", "sw", "s", "se"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(text, spellings[i]) == 0 || strcasecmp(text, initials[i]) == 0) text = gravity_names[i];
    return parse_choice(&(Option){.choices = gravity_names}, text, field, error);
}

/* `anchor` is 0 for the start of the side, 1 for its middle and 2 for its end. */
static int64_t place_along(int64_t side, int64_t length, int anchor, int64_t offset) {
    return (side - length) * anchor / 2 + (anchor == 2 ? -offset : offset);
}

Offset place_by_gravity(Size outer, Size inner, Gravity gravity, Offset offset) {
    return (Offset){place_along(outer.width, inner.width, (int)gravity % 3, offset.x),
                    place_along(outer.height, inner.height, (int)gravity / 3, offset.y)};
}
