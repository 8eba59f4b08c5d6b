#include "ops/core/color.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ops/core/color_names.h"

static Color from_rgba(uint32_t rgba) {
    return (Color){(uint8_t)(rgba >> 24), (uint8_t)(rgba >> 16), (uint8_t)(rgba >> 8), true, (uint8_t)~rgba};
}

/* The digits after '#': one or two for each of red, green, blue and perhaps alpha. */
static bool read_hex(const char *digits, uint32_t *rgba) {
    size_t length = strlen(digits), each = length > 4 ? 2 : 1;
    if (strspn(digits, "0123456789abcdefABCDEF") != length || (length != 3 * each && length != 4 * each))
        return false;
    char full[] = "ffffffff";
    for (size_t i = 0; i < length * 2 / each; i++)
        full[i] = digits[i * each / 2];
    *rgba = (uint32_t)strtoul(full, NULL, 16);
    return true;
}

/* A number from 0 to `most`, or a percentage, as a byte. */
static bool scan_component(const char **text, double most, uint32_t *byte) {
    double value = 0;
    *text += strspn(*text, " ");
    if (!scan_real(text, &value)) return false;
    if (**text == '%') most = 100, ++*text;
    *text += strspn(*text, " ");
    if (value < 0 || value > most) return false;
    *byte = (uint32_t)(value * 255 / most + .5);
    return true;
}

/* What follows "rgb(" or "rgba(". As in CSS, commas or blanks part the numbers, and '/' may precede alpha. */
static bool read_components(const char *text, uint32_t *rgba) {
    uint32_t bytes[4] = {0, 0, 0, 255};
    for (int i = 0; i < 3 || (i == 3 && *text != ')'); i++) {
        if (i > 0 && (*text == ',' || (i == 3 && *text == '/'))) text++;
        if (!scan_component(&text, i < 3 ? 255 : 1, &bytes[i])) return false;
    }
    *rgba = bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    return strcmp(text, ")") == 0;
}

static bool read_name(const char *text, uint32_t *rgba) {
    *rgba = 0;
    if (strcasecmp(text, "none") == 0 || strcasecmp(text, "transparent") == 0) return true;
    if (!find_named_color(text, rgba)) return false;
    *rgba = *rgba << 8 | 255;
    return true;
}

Status parse_color(const Option *option, const char *text, void *field, Error *error) {
    uint32_t rgba = 0;
    if (strncasecmp(text, "rgb(", 4) == 0 || strncasecmp(text, "rgba(", 5) == 0) {
        if (!read_components(strchr(text, '(') + 1, &rgba))
            return FAIL_USAGE(error, "expected red, green and blue from 0 to 255 and alpha from 0 to 1, or "
                                     "percentages, such as 'rgba(255,128,0,0.5)'");
    } else if (!(text[0] == '#' ? read_hex(text + 1, &rgba) : read_name(text, &rgba))) {
        return FAIL_USAGE(error,
                          "expected '#rgb', '#rrggbb', '#rrggbbaa', 'rgb(R,G,B)', 'rgba(R,G,B,A)', none, "
                          "or a CSS or X11 name such as skyblue");
    }
    *(Color *)field = from_rgba(rgba);
    return STATUS_OK;
}

Shape shape_for_alpha(Shape picture, Color color) {
    if (color.transparency > 0 && !has_extra_channel(&picture)) {
        picture.channels++;
        picture.last_is_data = false;
    }
    return picture;
}

Shape shape_for_color(Shape picture, Color color) {
    bool is_gray = color.red == color.green && color.green == color.blue;
    if (!is_gray && color_channels(&picture) == 1) picture.channels += 2;
    return shape_for_alpha(picture, color);
}

Pixel color_pixel(Color color, const Shape *shape) {
    Pixel pixel = {{0}};
    if (!is_picture(shape)) return pixel;
    bool wide = shape->type == SAMPLE_U16;
    uint32_t samples[MAX_CHANNELS] = {rescale_sample(color.red, 255, shape->maxval),
                                      rescale_sample(color.green, 255, shape->maxval),
                                      rescale_sample(color.blue, 255, shape->maxval)};
    if (color_channels(shape) == 1) samples[0] = gray_value(samples[0], samples[1], samples[2], wide);
    samples[color_channels(shape)] =
        has_alpha(shape) ? rescale_sample(255U - color.transparency, 255, shape->maxval) : 0;
    for (int c = 0; c < shape->channels; c++)
        put_sample(&pixel, c, wide, samples[c]);
    return pixel;
}

void fill_pixels(uint8_t *out, int64_t count, const Pixel *pixel, int size) {
    enum { CACHED_PIXELS = 2048 };
    if (count <= 0) return;
    memcpy(out, pixel, (size_t)size);
    for (int64_t done = 1; done < count;) {
        int64_t more = min64(min64(done, CACHED_PIXELS), count - done);
        memcpy(out + done * size, out, (size_t)(more * size));
        done += more;
    }
}
