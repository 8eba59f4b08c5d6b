#include "ops/geometry/resize/fit.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const double MAX_PERCENT = 1e9;

/* Steps past `letter`, in either case, if it comes next. */
static bool skip(const char **text, char letter) {
    bool found = tolower((unsigned char)**text) == letter;
    *text += found;
    return found;
}

static bool scan_percent(const char **text, double *percent) {
    if (!scan_real(text, percent)) return false;
    skip(text, '%');
    return *percent > 0 && *percent <= MAX_PERCENT;
}

static Status parse_percents(const char *text, Fit *fit, Error *error) {
    fit->rule = FIT_PERCENT;
    if (scan_percent(&text, &fit->percent_across)) {
        fit->percent_down = fit->percent_across;
        if ((!skip(&text, 'x') || scan_percent(&text, &fit->percent_down)) && !*text) return STATUS_OK;
    }
    return FAIL_USAGE(error,
                      "expected one percentage or two, above 0 and up to %.0f, such as 12.5%% or 50%%x25%%",
                      MAX_PERCENT);
}

static Status parse_area(const char *text, Fit *fit, Error *error) {
    fit->rule = FIT_AREA;
    if (scan_whole_number(&text, &fit->area) && fit->area > 0 && skip(&text, '@')) {
        fit->only_shrinks = skip(&text, '>');
        fit->only_enlarges = !fit->only_shrinks && skip(&text, '<');
        if (!*text) return STATUS_OK;
    }
    return FAIL_USAGE(error, "expected a whole number of pixels above 0, such as 1000000@ or '1000000@>'");
}

static Status scan_optional_side(const char **text, int64_t *side, Error *error) {
    if (!isdigit((unsigned char)**text) || (scan_whole_number(text, side) && *side >= 1 && *side <= MAX_SIDE))
        return STATUS_OK;
    return FAIL_USAGE(error, "expected sides from 1 to 2147483647; leave one out, as in 640x or x480, to have "
                             "it follow the other");
}

static Status parse_box(const char *text, Fit *fit, Error *error) {
    TRY(scan_optional_side(&text, &fit->box.width, error));
    if (skip(&text, 'x')) TRY(scan_optional_side(&text, &fit->box.height, error));
    bool exact = strchr(text, '!'), covers = strchr(text, '^');
    fit->rule = exact ? FIT_EXACTLY : covers ? FIT_COVER : FIT_INSIDE;
    fit->only_shrinks = strchr(text, '>');
    fit->only_enlarges = strchr(text, '<');
    size_t flags = (size_t)(exact || covers) + (fit->only_shrinks || fit->only_enlarges);
    if (strlen(text) != flags || (!fit->box.width && !fit->box.height))
        return FAIL_USAGE(error, "expected WxH, 'WxH!', 'WxH>', 'WxH<', 'WxH^', W, xH, N%% or N@, such as "
                                 "640x480, 640x or 50%%");
    if (fit->rule != FIT_INSIDE && !(fit->box.width && fit->box.height))
        return FAIL_USAGE(error, "expected both sides before %s, such as '640x480%s'", text, text);
    return STATUS_OK;
}

Status parse_fit(const Option *option, const char *text, void *field, Error *error) {
    Fit *fit = field;
    *fit = (Fit){0};
    if (strchr(text, '%')) return parse_percents(text, fit, error);
    return strchr(text, '@') ? parse_area(text, fit, error) : parse_box(text, fit, error);
}

static int64_t nearest_side(double side) {
    return max64((int64_t)(side + .5), 1);
}

static int64_t in_proportion(int64_t side, int64_t new_other, int64_t old_other) {
    return max64((side * new_other + old_other / 2) / old_other, 1);
}

static Size size_by_rule(const Fit *fit, Size image) {
    Size box = fit->box;
    double width = (double)image.width, height = (double)image.height;
    if (fit->rule == FIT_EXACTLY)
        return (Size){box.width ? box.width : image.width, box.height ? box.height : image.height};
    if (fit->rule == FIT_PERCENT)
        return (Size){nearest_side(width * fit->percent_across / 100),
                      nearest_side(height * fit->percent_down / 100)};
    if (fit->rule == FIT_AREA) {
        double scale = sqrt((double)fit->area / (width * height));
        return (Size){nearest_side(width * scale), nearest_side(height * scale)};
    }
    bool width_is_tighter = !box.height || (box.width && box.width * image.height <= box.height * image.width);
    return width_is_tighter != (fit->rule == FIT_COVER)
               ? (Size){box.width, in_proportion(image.height, box.width, image.width)}
               : (Size){in_proportion(image.width, box.height, image.height), box.height};
}

Size fitted_size(const Fit *fit, Size image) {
    Size size = size_by_rule(fit, image);
    if (fit->only_shrinks) return (Size){min64(size.width, image.width), min64(size.height, image.height)};
    if (fit->only_enlarges) return (Size){max64(size.width, image.width), max64(size.height, image.height)};
    return size;
}
