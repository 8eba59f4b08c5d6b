#include "ops/source/fractal/palette.h"

#include <strings.h>

#include "ops/engine/operand.h"
#include "ops/source/fractal/scene.h"

enum { STOPS = 6 };

static const struct {
    const char *name;
    uint32_t stops[STOPS];
} palettes[] = {
    [PALETTE_GRAY] = {"gray"},
    [PALETTE_DEFAULT] = {"dusk", {0x0b1033, 0x24589e, 0x8fd0e8, 0xfff6dc, 0xf5a13a, 0x7a2348}},
    {"ember", {0x140406, 0x6e0f12, 0xd9480f, 0xffc145, 0xfff8e0, 0x8a4a24}},
    {"glacier", {0x03101f, 0x0b3c66, 0x1f8fb5, 0xa5ecf0, 0xffffff, 0x4a6fa5}},
    {"moss", {0x07150d, 0x1d5234, 0x6fa84a, 0xf0f2b6, 0xc9963c, 0x4a3019}},
    {"opal", {0x21124a, 0x8a3fb0, 0xff8fa8, 0xfff0c2, 0x5fe0c4, 0x2663b8}},
};

Status parse_palette(const Option *option, const char *text, void *field, Error *error) {
    PaletteChoice *palette = field;
    *palette = (PaletteChoice){0};
    for (int i = PALETTE_GRAY; i < (int)COUNT_OF(palettes); i++)
        if (strcasecmp(text, palettes[i].name) == 0) palette->named = i;
    if (palette->named) return STATUS_OK;
    if (!strpbrk(text, "./") && strcmp(text, "-") != 0)
        return FAIL_USAGE(error, "expected " PALETTE_NAMES " or an image's path, such as ./%s", text);
    palette->path = text;
    return STATUS_OK;
}

/* Along the row and back again, so that the cycle has no seam. */
static uint32_t from_image(const Operand *image, double phase, int channel) {
    const Shape *shape = &operand_image(image, 0)->shape;
    double place = (1 - fabs(2 * phase - 1)) * (double)(shape->width - 1), mixed = 0;
    for (int side = 0; side < 2; side++) {
        int64_t x = min64((int64_t)place + side, shape->width - 1);
        double weight = side ? place - floor(place) : 1 - (place - floor(place));
        mixed +=
            weight * get_sample(operand_pixels(image, 0), x * shape->channels + channel % color_channels(shape),
                                shape->type == SAMPLE_U16);
    }
    return (uint32_t)(mixed * 255 / shape->maxval + .5);
}

/* A Catmull-Rom curve through the stops. */
static uint32_t from_stops(const uint32_t *stops, double phase, int channel) {
    int first = (int)(phase * STOPS);
    double t = phase * STOPS - first, p[4];
    for (int i = 0; i < 4; i++)
        p[i] = stops[(first + STOPS - 1 + i) % STOPS] >> (16 - 8 * channel) & 0xff;
    double value =
        p[1] +
        t / 2 *
            (p[2] - p[0] + t * (2 * p[0] - 5 * p[1] + 4 * p[2] - p[3] + t * (3 * (p[1] - p[2]) + p[3] - p[0])));
    return (uint32_t)fmin(fmax(value + .5, 0), 255);
}

void fill_in_palette(const PaletteChoice *palette, const Operand *image, uint32_t *colors) {
    const uint32_t *stops = palettes[palette->named ? palette->named : PALETTE_DEFAULT].stops;
    for (int i = 0; i < PALETTE_LENGTH; i++) {
        double phase = (double)i / PALETTE_LENGTH;
        colors[i] = 0;
        for (int c = 0; c < 3; c++)
            colors[i] |= (image ? from_image(image, phase, c) : from_stops(stops, phase, c)) << 8 * c;
    }
}
