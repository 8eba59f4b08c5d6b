#include "formats/gif/gif_strings.h"

#include <string.h>

enum { ALPHA = 3, CODE_LIMIT = 4095 /* giflib empties its table at this code */ };

/* The strings that the compressor knows, as a tree: each is its parent and one more pixel. Codes from 0 stand
 * for single pixels, so 0 is nobody's child and can mean none. */
typedef struct {
    uint16_t first_child[CODE_LIMIT], next_sibling[CODE_LIMIT];
    uint8_t last_index[CODE_LIMIT];
    int first_code, next_code;
} Strings;

static int squared_distance(const uint8_t *a, const uint8_t *b) {
    int red = a[0] - b[0], green = a[1] - b[1], blue = a[2] - b[2];
    return red * red + green * green + blue * blue;
}

/* How much a pixel's squared error may grow: by the mean, but by no less than about 3 levels in each channel,
 * which the eye does not see, and no more than about 7, which would spoil the dithering of a small palette. */
static int allowance_for(const uint8_t *pixels, int64_t count, const Palette *palette, const uint8_t *indices) {
    enum { LEAST = 24, MOST = 150 };
    int64_t sum = 0, opaque = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!pixels[4 * i + ALPHA]) continue;
        sum += squared_distance(pixels + 4 * i, palette->colors[indices[i]]);
        opaque++;
    }
    return sum ? (int)clamp64(sum / opaque, LEAST, MOST) : 0;
}

static void add_string(Strings *strings, int parent, uint8_t index) {
    if (strings->next_code == CODE_LIMIT) {
        memset(strings->first_child, 0, sizeof strings->first_child);
        strings->next_code = strings->first_code;
        return;
    }
    int code = strings->next_code++;
    strings->last_index[code] = index;
    strings->next_sibling[code] = strings->first_child[parent];
    strings->first_child[parent] = (uint16_t)code;
}

/* The child of `parent` that ends in `index`, else the one nearest to `pixel` within the allowance, else 0. */
static int find_child(const Strings *strings, int parent, const Palette *palette, const uint8_t *pixel,
                      uint8_t index, int allowance) {
    int best = 0, limit = squared_distance(pixel, palette->colors[index]) + allowance;
    for (int code = strings->first_child[parent]; code; code = strings->next_sibling[code]) {
        if (strings->last_index[code] == index) return code;
        const uint8_t *color = palette->colors[strings->last_index[code]];
        int distance = squared_distance(pixel, color);
        if (distance < limit && color[ALPHA] && pixel[ALPHA]) best = code, limit = distance;
    }
    return best;
}

void lengthen_strings(const uint8_t *pixels, int64_t count, const Palette *palette, uint8_t *indices) {
    enum { FEWEST_SINGLES = 4, CONTROL_CODES = 2 };
    int allowance = allowance_for(pixels, count, palette, indices), singles = FEWEST_SINGLES;
    if (allowance == 0) return;
    while (singles < palette->count)
        singles *= 2;
    Strings strings = {.first_code = singles + CONTROL_CODES, .next_code = singles + CONTROL_CODES};
    int string = indices[0];
    for (int64_t i = 1; i < count; i++) {
        int longer = find_child(&strings, string, palette, pixels + 4 * i, indices[i], allowance);
        if (longer)
            indices[i] = strings.last_index[longer];
        else
            add_string(&strings, string, indices[i]);
        string = longer ? longer : indices[i];
    }
}
