#include "cli/magick/values/color.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Where CSS and X11 disagree, ImageMagick follows CSS, except for a gray of its own. */
static const struct {
    const char *name, *value;
} own_names[] = {{"gray", "#7e7e7e"},   {"green", "#008000"},   {"maroon", "#800000"},
                 {"purple", "#800080"}, {"fractal", "#808080"}, {"opaque", "#000000"}};

/* Reads "A,B,...)" as shares of 1, and returns how many there are, or 0. `ranges` are for plain numbers. */
static int scan_shares(const char *text, const double *ranges, int most, double *shares) {
    for (int i = 0; i < most; i++) {
        text += strspn(text, " ");
        if (!scan_real(&text, &shares[i])) return 0;
        shares[i] /= *text == '%' ? 100 : ranges[i];
        text += strspn(text, "% ");
        if (strcmp(text, ")") == 0) return i + 1;
        text += *text == ',' || *text == '/';
    }
    return 0;
}

static uint8_t byte_of(double share) {
    return (uint8_t)(fmin(fmax(share, 0), 1) * 255 + .5);
}

static Color from_shares(double red, double green, double blue, double alpha) {
    return (Color){byte_of(red), byte_of(green), byte_of(blue), true, (uint8_t)(255 - byte_of(alpha))};
}

/* One of red, green and blue, which lie 0, 8 and 4 twelfths of a turn from the hue. */
static double hsl_channel(const double *hsl, double twelfths) {
    double turned = fmod(twelfths + 12 * (hsl[0] - floor(hsl[0])), 12);
    return hsl[2] - hsl[1] * fmin(hsl[2], 1 - hsl[2]) * fmax(-1, fmin(fmin(turned - 3, 9 - turned), 1));
}

/* Gives hue, saturation and brightness the saturation and lightness of HSL. */
static void hsb_to_hsl(double *v) {
    double lightness = v[2] * (1 - v[1] / 2), room = fmin(lightness, 1 - lightness);
    v[1] = room > 0 ? (v[2] - lightness) / room : 0;
    v[2] = lightness;
}

/* True if `text` starts with "NAME(" or, for the form with alpha, "NAMEa(". */
static bool is_function(const char *text, const char *name) {
    size_t length = strlen(name);
    return strncasecmp(text, name, length) == 0 &&
           (text[length] == '(' || strncasecmp(text + length, "a(", 2) == 0);
}

static bool read_function(const char *text, Color *color) {
    const char *inside = strchr(text, '(') + 1;
    double v[4] = {0, 1, 0, 1};
    bool is_hsb = is_function(text, "hsb") || is_function(text, "hsv");
    if (is_function(text, "gray") && scan_shares(inside, (double[]){255, 1}, 2, v) >= 1) {
        *color = from_shares(v[0], v[0], v[0], v[1]);
    } else if ((is_hsb || is_function(text, "hsl")) &&
               scan_shares(inside, (double[]){360, 255, 255, 1}, 4, v) >= 3) {
        if (is_hsb) hsb_to_hsl(v);
        *color = from_shares(hsl_channel(v, 0), hsl_channel(v, 8), hsl_channel(v, 4), v[3]);
    } else if ((is_function(text, "rgb") || is_function(text, "srgb")) &&
               scan_shares(inside, (double[]){255, 255, 255, 1}, 4, v) >= 3) {
        *color = from_shares(v[0], v[1], v[2], v[3]);
    } else {
        return false;
    }
    return true;
}

static bool read_wide_hex(const char *text, Color *color) {
    size_t length = strlen(text);
    if (text[0] != '#' || (length != 13 && length != 17) ||
        strspn(text + 1, "0123456789abcdefABCDEF") != length - 1)
        return false;
    double v[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < length / 4; i++) {
        char digits[5];
        snprintf(digits, sizeof digits, "%.4s", text + 1 + 4 * i);
        v[i] = (double)strtol(digits, NULL, 16) / 65535;
    }
    *color = from_shares(v[0], v[1], v[2], v[3]);
    return true;
}

Status parse_magick_color(const Option *option, const char *text, void *field, Error *error) {
    if (strchr(text, '('))
        return read_function(text, field)
                   ? STATUS_OK
                   : FAIL_USAGE(error, "expected rgb(R,G,B), gray(G), hsl(H,S%%,L%%) or hsb(H,S%%,B%%), "
                                       "each with an optional alpha from 0 to 1");
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        if (strcasecmp(text, own_names[i].name) == 0) text = own_names[i].value;
    return read_wide_hex(text, field) ? STATUS_OK : parse_color(option, text, field, error);
}
