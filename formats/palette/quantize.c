#include "formats/palette/quantize.h"

#include <inttypes.h>
#include <libimagequant.h>
#include <string.h>

#include "ops/core/library.h"

/* clang-format off */
#define IMAGEQUANT_FUNCTIONS(X) \
    X(liq_attr_create) X(liq_attr_destroy) X(liq_get_palette) X(liq_image_add_fixed_color) \
    X(liq_image_create_custom) X(liq_image_destroy) X(liq_image_quantize) X(liq_result_destroy) \
    X(liq_set_dithering_level) X(liq_set_max_colors) X(liq_set_speed) X(liq_write_remapped_image)
/* clang-format on */

static struct { IMAGEQUANT_FUNCTIONS(LIBRARY_POINTER) } imagequant;
static Library imagequant_library = {.purpose = "choosing a palette",
                                     .soname = "libimagequant.so.0",
                                     .package = "libimagequant0",
                                     LIBRARY_FUNCTIONS(IMAGEQUANT_FUNCTIONS, imagequant)};

void omp_set_num_threads(int count);
#define OPENMP_FUNCTIONS(X) X(omp_set_num_threads)

static struct { OPENMP_FUNCTIONS(LIBRARY_POINTER) } openmp;
static Library openmp_library = {.purpose = "choosing a palette",
                                 .soname = "libgomp.so.1",
                                 .package = "libgomp1",
                                 LIBRARY_FUNCTIONS(OPENMP_FUNCTIONS, openmp)};

typedef struct {
    const Shape *shape;
    const uint8_t *pixels;
} Picture;

static inline liq_color color_at(Picture picture, int64_t index) {
    int channels = picture.shape->channels, step = channels >= 3;
    const uint8_t *pixel = picture.pixels + index * channels;
    return (liq_color){pixel[0], pixel[step], pixel[2 * step], channels % 2 ? 255 : pixel[channels - 1]};
}

/* Numbers whose order puts transparent colours first, and dark ones before light. */
static uint64_t sort_key(const uint8_t rgba[4], int index) {
    return (uint64_t)rgba[3] << 32 | (uint64_t)(2 * rgba[0] + 5 * rgba[1] + rgba[2]) << 8 | (uint64_t)index;
}

static void sort_palette(Palette *palette, uint8_t *indices, int64_t count) {
    Palette unsorted = *palette;
    uint8_t rank[MAX_PALETTE_COLORS] = {0};
    for (int i = 0; i < palette->count; i++) {
        for (int k = 0; k < palette->count; k++)
            if (sort_key(unsorted.colors[k], k) < sort_key(unsorted.colors[i], i)) rank[i]++;
        memcpy(palette->colors[rank[i]], unsorted.colors[i], 4);
    }
    for (int64_t i = 0; i < count; i++)
        indices[i] = rank[indices[i]];
}

bool find_exact_palette(const Shape *shape, const uint8_t *pixels, int max_colors, Palette *palette,
                        uint8_t *indices) {
    enum { SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };
    uint16_t slots[SLOTS] = {0}; /* a hash table of indices plus one */
    *palette = (Palette){0};
    for (int64_t i = 0; i < shape->width * shape->height; i++) {
        liq_color color = color_at((Picture){shape, pixels}, i);
        uint32_t bits = 0;
        memcpy(&bits, &color, 4);
        uint32_t slot = bits * 0x9e3779b1U >> (32 - SLOT_BITS);
        while (slots[slot] && memcmp(palette->colors[slots[slot] - 1], &bits, 4) != 0)
            slot = (slot + 1) % SLOTS;
        if (!slots[slot]) {
            if (palette->count == max_colors) return false;
            memcpy(palette->colors[palette->count++], &bits, 4);
            slots[slot] = (uint16_t)palette->count;
        }
        indices[i] = (uint8_t)(slots[slot] - 1);
    }
    sort_palette(palette, indices, shape->width * shape->height);
    return true;
}

static void give_row(liq_color row[], int y, int width, void *picture) {
    for (int x = 0; x < width; x++)
        row[x] = color_at(*(const Picture *)picture, (int64_t)y * width + x);
}

static bool has_clear_pixel(Picture picture) {
    for (int64_t i = 0; has_extra_channel(picture.shape) && i < picture.shape->width * picture.shape->height;
         i++)
        if (color_at(picture, i).a == 0) return true;
    return false;
}

/* The steps of a large palette are small, and half the dithering hides them at less cost in size and error. */
static float dither_strength(int max_colors) {
    return max_colors > MAX_PALETTE_COLORS / 4 ? .5F : 1;
}

static bool approximate(Picture picture, liq_attr *settings, float dither, Palette *palette, uint8_t *indices) {
    int width = (int)picture.shape->width, height = (int)picture.shape->height;
    liq_image *image = imagequant.liq_image_create_custom(settings, give_row, &picture, width, height, 0);
    if (!image) return false;
    /* Averaged with its neighbours, a clear background would become faintly visible. */
    if (has_clear_pixel(picture)) imagequant.liq_image_add_fixed_color(image, (liq_color){0});
    liq_result *result = NULL;
    bool done =
        imagequant.liq_image_quantize(image, settings, &result) == LIQ_OK &&
        imagequant.liq_set_dithering_level(result, dither) == LIQ_OK &&
        imagequant.liq_write_remapped_image(result, image, indices, (size_t)width * (size_t)height) == LIQ_OK;
    if (done) {
        const liq_palette *found = imagequant.liq_get_palette(result);
        palette->count = (int)found->count;
        memcpy(palette->colors, found->entries, found->count * sizeof *found->entries);
        sort_palette(palette, indices, (int64_t)width * height);
    }
    if (result) imagequant.liq_result_destroy(result);
    imagequant.liq_image_destroy(image);
    return done;
}

Status quantize(const Shape *shape, const uint8_t *pixels, int max_colors, PaletteMethod method,
                Palette *palette, uint8_t *indices, Error *error) {
    enum { LIBRARY_MAX_PIXELS = INT32_MAX / 4, LIBRARY_MAX_SIDE = INT32_MAX / 256, QUICK_SPEED = 8 };
    if (find_exact_palette(shape, pixels, max_colors, palette, indices)) return STATUS_OK;
    if (shape->width * shape->height > LIBRARY_MAX_PIXELS ||
        max64(shape->width, shape->height) > LIBRARY_MAX_SIDE)
        return FAIL(
            error, "%" PRId64 "x%" PRId64 " exceeds the limit for choosing a palette: %d pixels, and %d a side",
            shape->width, shape->height, LIBRARY_MAX_PIXELS, LIBRARY_MAX_SIDE);
    TRY(library_load(&imagequant_library, error));
    TRY(library_load(&openmp_library, error));
    /* The library adds up floats thread by thread, so its palette would vary with their number. This setting
     * holds for the calling thread alone. */
    openmp.omp_set_num_threads(1);
    liq_attr *settings = imagequant.liq_attr_create();
    if (!settings) return FAIL_MEMORY(error);
    imagequant.liq_set_max_colors(settings, max_colors);
    if (method.is_quick) imagequant.liq_set_speed(settings, QUICK_SPEED);
    bool done = approximate((Picture){shape, pixels}, settings,
                            method.no_dither ? 0 : dither_strength(max_colors), palette, indices);
    imagequant.liq_attr_destroy(settings);
    return done ? STATUS_OK : FAIL_MEMORY(error);
}
