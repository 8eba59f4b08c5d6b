#include "ops/core/color.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* X11's values, which Netpbm uses too: its green, gray and purple are brighter than those of CSS. */
static const struct {
    const char *name;
    uint32_t rgb;
} named_colors[] = {
    {"black", 0x000000}, {"white", 0xffffff},   {"gray", 0xbebebe},   {"grey", 0xbebebe},
    {"red", 0xff0000},   {"green", 0x00ff00},   {"blue", 0x0000ff},   {"yellow", 0xffff00},
    {"cyan", 0x00ffff},  {"magenta", 0xff00ff}, {"orange", 0xffa500}, {"purple", 0xa020f0},
    {"brown", 0xa52a2a}, {"pink", 0xffc0cb},    {"navy", 0x000080},   {"gold", 0xffd700},
};

static Color from_rgb(uint32_t rgb) {
    return (Color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, true};
}

Status parse_color(const Option *option, const char *text, void *field, Error *error) {
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        *(Color *)field = from_rgb((uint32_t)strtoul(text + 1, NULL, 16));
        return STATUS_OK;
    }
    error_set(error, "expected '#rrggbb' or one of");
    for (size_t i = 0; i < COUNT_OF(named_colors); i++) {
        if (strcasecmp(text, named_colors[i].name) == 0) {
            *(Color *)field = from_rgb(named_colors[i].rgb);
            return STATUS_OK;
        }
        error_set(error, "%s%s %s", error->cause, i > 0 ? "," : "", named_colors[i].name);
    }
    return STATUS_USAGE;
}

Pixel color_pixel(Color color, const Shape *shape) {
    bool wide = shape->type == SAMPLE_U16;
    uint32_t samples[MAX_CHANNELS] = {rescale_sample(color.red, 255, shape->maxval),
                                      rescale_sample(color.green, 255, shape->maxval),
                                      rescale_sample(color.blue, 255, shape->maxval), shape->maxval};
    if (color_channels(shape) == 1) {
        samples[0] = gray_value(samples[0], samples[1], samples[2], wide);
        samples[1] = shape->maxval;
    }
    Pixel pixel = {{0}};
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
