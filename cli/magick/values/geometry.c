#include "cli/magick/values/geometry.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool copy_without(const char *text, const char *dropped, char copy[LONGEST_VALUE + 1]) {
    int length = 0;
    for (; *text && length < LONGEST_VALUE; text++)
        if (!strchr(dropped, *text)) copy[length++] = *text;
    copy[length] = '\0';
    return !*text;
}

/* Reads a number without a sign. It is cut off before any x, which strtod() would take for hexadecimal. */
static bool scan_unsigned(const char **text, double *value) {
    char digits[LONGEST_VALUE + 1] = {0}, *end = NULL;
    if (!isdigit((unsigned char)**text) && **text != '.') return false;
    memcpy(digits, *text, strcspn(*text, "xX"));
    double number = strtod(digits, &end);
    if (end == digits || number > MAX_SIDE) return false;
    *text += end - digits;
    *value = number;
    return true;
}

/* Signs may pile up, because scripts write +$x for a negative x too. */
static bool scan_with_signs(const char **text, double *value) {
    const char *rest = *text;
    double sign = 1;
    for (; *rest == '+' || *rest == '-'; rest++)
        sign = *rest == '-' ? -sign : sign;
    if (!scan_unsigned(&rest, value)) return false;
    *value *= sign;
    *text = rest;
    return true;
}

static int64_t nearest(double value) {
    return (int64_t)floor(fmin(value, 2. * MAX_SIDE) + .5);
}

static bool scan_offset(const char **text, int64_t *offset) {
    double value = 0;
    if ((**text != '+' && **text != '-') || !scan_with_signs(text, &value)) return false;
    *offset = (int64_t)value;
    return true;
}

Status parse_geometry(const Option *option, const char *text, void *field, Error *error) {
    Geometry *geometry = field;
    *geometry = (Geometry){.is_given = true,
                           .is_percent = strchr(text, '%'),
                           .is_area = strchr(text, '@'),
                           .is_exact = strchr(text, '!'),
                           .covers = strchr(text, '^'),
                           .only_shrinks = strchr(text, '>'),
                           .only_enlarges = strchr(text, '<'),
                           .pads = strchr(text, '#')};
    char bare[LONGEST_VALUE + 1];
    const char *rest = bare;
    bool fits = copy_without(text, "%@!^><# \t\r\n", bare);
    geometry->has_width = scan_unsigned(&rest, &geometry->width);
    geometry->is_ratio = *rest == ':';
    geometry->has_separator = *rest && strchr("xX:", *rest);
    if (geometry->has_separator) rest++, geometry->has_height = scan_unsigned(&rest, &geometry->height);
    geometry->has_offset = scan_offset(&rest, &geometry->at.x);
    scan_offset(&rest, &geometry->at.y);
    bool is_empty = !geometry->has_width && !geometry->has_height && !geometry->has_offset;
    if (!fits || *rest || is_empty || (geometry->is_ratio && fmin(geometry->width, geometry->height) < 1e-6))
        return FAIL_USAGE(error, "expected a geometry such as 640x480, '800x800>', 50%%, 16:9 or 100x80+20+10");
    return STATUS_OK;
}

Size typed_size(const Geometry *geometry) {
    return (Size){nearest(geometry->width), nearest(geometry->height)};
}

static Size percent_of(const Geometry *geometry, Size image) {
    double across = geometry->has_width ? geometry->width : 100;
    double down = geometry->has_height ? geometry->height : across;
    return (Size){nearest(across * (double)image.width / 100), nearest(down * (double)image.height / 100)};
}

/* The largest size of that shape inside the image, or the smallest around it. */
static Size in_ratio(const Geometry *geometry, Size image, bool around) {
    double ratio = geometry->width / geometry->height, width = (double)image.height * ratio;
    if ((width < (double)image.width) != around) return (Size){max64(nearest(width), 1), image.height};
    return (Size){image.width, max64(nearest((double)image.width / ratio), 1)};
}

static Size scaled(Size image, double factor) {
    return (Size){max64(nearest((double)image.width * factor), 1),
                  max64(nearest((double)image.height * factor), 1)};
}

static Size in_box(const Geometry *geometry, Size image) {
    Size box = typed_size(geometry);
    if (geometry->is_exact || (!geometry->has_width && !geometry->has_height))
        return (Size){geometry->has_width ? box.width : image.width,
                      geometry->has_height ? box.height : image.height};
    double across = (double)(geometry->has_width ? box.width : box.height) / (double)image.width;
    double down = (double)(geometry->has_height ? box.height : box.width) / (double)image.height;
    if (geometry->covers) return scaled(image, fmax(across, down));
    return scaled(image, !geometry->has_height ? across : !geometry->has_width ? down : fmin(across, down));
}

Size resized_size(const Geometry *geometry, Size image) {
    if (geometry->is_percent) return percent_of(geometry, image);
    if (geometry->is_ratio) return in_ratio(geometry, image, false);
    if (geometry->is_area) {
        double factor = sqrt(geometry->width / ((double)image.width * (double)image.height));
        return scaled(image, geometry->only_shrinks ? fmin(factor, 1) : factor);
    }
    Size size = in_box(geometry, image);
    if (geometry->only_shrinks) size = (Size){min64(size.width, image.width), min64(size.height, image.height)};
    if (geometry->only_enlarges)
        size = (Size){max64(size.width, image.width), max64(size.height, image.height)};
    return size;
}

Size region_size(const Geometry *geometry, Size image) {
    if (geometry->is_percent) return percent_of(geometry, image);
    return geometry->is_ratio ? in_ratio(geometry, image, geometry->pads) : typed_size(geometry);
}

Size margin_size(const Geometry *geometry, Size image) {
    Size size = geometry->is_percent ? percent_of(geometry, image) : typed_size(geometry);
    if (geometry->is_percent && !geometry->has_width) size.width = size.height;
    if (!geometry->is_percent && !geometry->has_separator) size.height = size.width;
    return size;
}

Offset place_with_offset(Size outer, Size inner, Gravity gravity, Offset offset) {
    Offset twice = place_by_gravity(
        (Size){2 * outer.width, 2 * outer.height}, (Size){2 * inner.width, 2 * inner.height},
        gravity == GRAVITY_UNSET ? GRAVITY_NORTHWEST : gravity, (Offset){2 * offset.x, 2 * offset.y});
    return (Offset){twice.x / 2, twice.y / 2};
}

Status parse_numbers(const Option *option, const char *text, void *field, Error *error) {
    Numbers *numbers = field;
    *numbers = (Numbers){.is_percent = strchr(text, '%')};
    char bare[LONGEST_VALUE + 1];
    const char *rest = bare;
    bool fits = copy_without(text, "% \t\r\n", bare), has_any = false;
    for (int i = 0; i < (int)option->max && *rest; i++) {
        if (i > 0 && strchr("xX,/:", *rest)) rest++;
        has_any |= numbers->has[i] = scan_with_signs(&rest, &numbers->at[i]);
    }
    return fits && has_any && !*rest ? STATUS_OK : FAIL_USAGE(error, "expected numbers, as %s", option->value);
}
