#include "ops/geometry/resize/fit.h"

#include <ctype.h>
#include <string.h>

#include "ops/core/image.h"

static const double MAX_PERCENT = 1e9;

static Status parse_percent(const char *text, Fit *fit, Error *error) {
    *fit = (Fit){.rule = FIT_PERCENT};
    if (scan_real(&text, &fit->percent) && strcmp(text, "%") == 0 && fit->percent > 0 &&
        fit->percent <= MAX_PERCENT)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected one percentage above 0 and up to %.0f, such as 50%% or 12.5%%",
                      MAX_PERCENT);
}

static Status scan_optional_side(const char **text, int64_t *side, Error *error) {
    if (!isdigit((unsigned char)**text) || (scan_whole_number(text, side) && *side >= 1 && *side <= MAX_SIDE))
        return STATUS_OK;
    return FAIL_USAGE(error, "expected sides from 1 to 2147483647; leave one out, as in 640x or x480, to have "
                             "it follow the other");
}

static Status refuse_form(Error *error) {
    return FAIL_USAGE(error,
                      "expected WxH, 'WxH!', 'WxH>', 'WxH^', Wx, xH or N%%, such as 640x480, 640x or 50%%");
}

Status parse_fit(const Option *option, const char *text, void *field, Error *error) {
    static const char *const suffixes[] = {
        [FIT_INSIDE] = "", [FIT_EXACTLY] = "!", [FIT_SHRINK_ONLY] = ">", [FIT_COVER] = "^"};
    Fit *fit = field;
    if (strchr(text, '%')) return parse_percent(text, fit, error);
    Size box = {0, 0};
    TRY(scan_optional_side(&text, &box.width, error));
    if (tolower((unsigned char)*text++) != 'x') return refuse_form(error);
    TRY(scan_optional_side(&text, &box.height, error));
    if (!box.width && !box.height) return refuse_form(error);
    for (FitRule rule = 0; rule < COUNT_OF(suffixes); rule++) {
        if (strcmp(text, suffixes[rule]) != 0) continue;
        if ((rule == FIT_EXACTLY || rule == FIT_COVER) && !(box.width && box.height))
            return FAIL_USAGE(error, "expected both sides before %s, such as '640x480%s'", text, text);
        *fit = (Fit){.rule = rule, .box = box};
        return STATUS_OK;
    }
    return refuse_form(error);
}

static int64_t percent_of(int64_t side, double percent) {
    return max64((int64_t)((double)side * percent / 100 + .5), 1);
}

static int64_t in_proportion(int64_t side, int64_t new_other, int64_t old_other) {
    return max64((side * new_other + old_other / 2) / old_other, 1);
}

Size fitted_size(const Fit *fit, Size image) {
    Size box = fit->box;
    if (fit->rule == FIT_EXACTLY) return box;
    if (fit->rule == FIT_PERCENT)
        return (Size){percent_of(image.width, fit->percent), percent_of(image.height, fit->percent)};
    bool width_is_tighter = !box.height || (box.width && box.width * image.height <= box.height * image.width);
    Size size = width_is_tighter != (fit->rule == FIT_COVER)
                    ? (Size){box.width, in_proportion(image.height, box.width, image.width)}
                    : (Size){in_proportion(image.width, box.height, image.height), box.height};
    bool grows = size.width > image.width || size.height > image.height;
    return fit->rule == FIT_SHRINK_ONLY && grows ? image : size;
}
